"""The pointer's network. Axes are mentions (m, or i and j), people (p) and heads (h)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

_GAIN = 3  # brings cosines and probabilities, which are at most 1, to the size of logits


@dataclass(frozen=True, kw_only=True)
class PointerSettings:
    """The pointer's hyperparameters.

    Attributes:
        hidden_size: The width of the vectors for a mention, and for a mention and a person.
        state_size: The width to which the encoder's vector of a mention is reduced.
        entity_size: The embedding dimension of the entity library.
        heads: How many attention heads lead from a mention to others.
        rounds: How many times the mentions are scored.
        state_dropout: The dropout on the encoder's vectors.
        entity_dropout: The chance that a person's library vector is hidden, so that the network
            still serves people whom it has never met.
        learning_rate: AdamW's learning rate.
        weight_decay: AdamW's weight decay.
        epochs: How many passes are made over the blocks.
        least_steps: The fewest steps, so that a small corpus gets more epochs.
        members: How many networks are trained and averaged.
    """

    hidden_size: int = 64
    state_size: int = 32
    entity_size: int = 32
    heads: int = 4
    rounds: int = 3
    state_dropout: float = 0.4
    entity_dropout: float = 0.3
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    epochs: int = 10
    least_steps: int = 1000
    members: int = 6


class PointerModel(nn.Module):
    """Scores mention and person pairs, then lets mentions revise each other for a few rounds.

    Each head attends from a mention to others, such as the one that a pronoun continues, and
    passes on who those are scored as meaning.

    Args:
        sizes: The length of the last axis of each input, by its name.
        settings: The hyperparameters.
    """

    def __init__(self, sizes: dict[str, int], settings: PointerSettings) -> None:
        super().__init__()
        hidden = settings.hidden_size
        entity = settings.entity_size
        self.rounds = settings.rounds
        self.dropout = nn.Dropout(settings.state_dropout)
        self.state = nn.Linear(sizes["states"], settings.state_size)
        self.mention = nn.Linear(settings.state_size + sizes["traits"], hidden)
        self.pair = nn.Linear(sizes["pairs"] + entity, hidden)
        self.mention_in_pair = nn.Linear(hidden, hidden)
        self.link = nn.Linear(sizes["links"], hidden // 2)
        self.mention_in_link = nn.Linear(hidden, hidden)
        self.attention = nn.Linear(hidden // 2, settings.heads)
        self.support = nn.Linear(2 * settings.heads + 1, hidden, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1)
        )
        self.query = nn.Linear(2 * sizes["states"] + 2 * entity + 1, entity)
        self.query_weight = nn.Linear(hidden, 1)

    def forward(
        self,
        states: Tensor,
        traits: Tensor,
        genders: Tensor,
        speakers: Tensor,
        pairs: Tensor,
        links: Tensor,
        vectors: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Score one block.

        Args:
            states: (m, features), each mention's vector from the encoder.
            traits: (m, features), each mention's kind and place.
            genders: (m,), from 1 for masculine to -1 for feminine.
            speakers: (m, p), who says each mention.
            pairs: (m, p, features), of each mention and each person.
            links: (m, m, features), of each two mentions.
            vectors: (p, entity size), each person's vector in the library, or zeros.

        Returns:
            The logits of each round (rounds, m, p), and unit queries to the library
            (m, entity size).
        """
        states = self.dropout(states)
        mentions = torch.relu(self.mention(torch.cat([self.state(states), traits], -1)))
        people = vectors.expand(pairs.shape[0], -1, -1)
        pair_states = self.pair(torch.cat([pairs, people], -1))
        pair_states = pair_states + self.mention_in_pair(mentions)[:, None]

        # Each head attends from a mention to the others. Attending to itself is how it abstains.
        asking, answering = self.mention_in_link(mentions).chunk(2, -1)
        affinity = self.attention(torch.relu(self.link(links) + asking[:, None] + answering))
        positions = torch.arange(links.shape[0], device=links.device)
        others = (positions[:, None] != positions).float()
        attention = affinity.permute(2, 0, 1).softmax(-1) * others  # (h, i, j)

        # A mention asks the library by its own words and speaker, and by the block's means of both.
        speaker_vectors = speakers @ vectors
        mean_state = states.mean(0).expand_as(states)
        mean_speaker = speaker_vectors.mean(0).expand_as(speaker_vectors)
        query_inputs = [states, speaker_vectors, mean_state, mean_speaker, genders[:, None]]
        queries = self.query(torch.cat(query_inputs, -1))
        queries = functional.normalize(queries + attention[0] @ queries)
        library_weight = functional.softplus(self.query_weight(mentions)) * _GAIN
        from_library = library_weight * (queries @ vectors.T)

        logits = [self.score(pair_states)[..., 0] + from_library]
        for _ in range(self.rounds - 1):
            scores = logits[-1].softmax(-1)
            continued = attention @ scores
            # Someone who has just meant the speaker is likely to be answered.
            answered = (attention * (speakers @ scores.T)) @ speakers
            # A person takes on the gender of the other mentions that mean them.
            agreement = genders[:, None] * torch.tanh(others @ (genders[:, None] * scores))
            support = torch.cat([continued, answered, agreement[None]]).permute(1, 2, 0)
            revised_states = pair_states + self.support(_GAIN * support)
            logits.append(self.score(revised_states)[..., 0] + from_library)
        return torch.stack(logits), queries


class PointerEnsemble(nn.Module):
    """The members' mean scores. Their vectors stand side by side, so cosines are means too.

    Args:
        members: The trained networks.
    """

    def __init__(self, members: Sequence[PointerModel]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Score one block with every member.

        Args:
            inputs: The arguments of `PointerModel.forward`. The last has all members' vectors.

        Returns:
            The mean probabilities (m, p), and the members' queries side by side.
        """
        *features, vectors = inputs
        count = len(self.members)
        member_vectors = (vectors * count**0.5).chunk(count, -1)  # each of unit length again
        probabilities = []
        all_queries = []
        for member, own_vectors in zip(self.members, member_vectors, strict=True):
            logits, queries = member(*features, own_vectors)
            probabilities.append(logits[-1].softmax(-1))
            all_queries.append(queries)
        return torch.stack(probabilities).mean(0), torch.cat(all_queries, -1)
