"""The resolver's network. Axes are blocks (b), mentions (m, or i and j), columns (c), heads (h).

Column 0 stands for a new entity, and the others for the known ones.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

_BARRED = 1e4  # taken off the logit of a choice that is not allowed


@dataclass(frozen=True, kw_only=True)
class ResolverSettings:
    """The hyperparameters of a resolver's network.

    Attributes:
        hidden_size: The width of a mention's state, and of a mention-entity pair's.
        link_size: The width of a mention-mention pair's state.
        state_size: What the tagger's state is projected to.
        heads: The attention heads by which mentions pass on their scores.
        rounds: How often every choice is scored.
        hops: How far a chain of antecedents is followed in each round.
        batch_mentions: The fewest mentions in a step.
        members: How many networks are trained. Their choices are averaged.
    """

    hidden_size: int = 64
    link_size: int = 24
    state_size: int = 24
    heads: int = 3
    rounds: int = 3
    hops: int = 5
    state_dropout: float = 0.4
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    batch_mentions: int = 256
    epochs: int = 5
    members: int = 4


class ResolverModel(nn.Module):
    """Each mention chooses among a new entity, the known entities and the earlier mentions.

    Choosing an earlier mention is mention ranking (Lee et al. 2017). Following those choices gives
    a distribution over entities that can be trained on directly (Le and Titov 2017). Between
    rounds, mentions attend to each other and pass these distributions on, as in the pointer.
    """

    def __init__(self, sizes: Mapping[str, int], settings: ResolverSettings) -> None:
        """`sizes` is the last axis of each input."""
        super().__init__()
        hidden = settings.hidden_size
        link = settings.link_size
        self.rounds = settings.rounds
        self.hops = settings.hops
        self.state = nn.Sequential(
            nn.Dropout(settings.state_dropout), nn.Linear(sizes["states"], settings.state_size)
        )
        self.mention = nn.Linear(settings.state_size + sizes["traits"], hidden)
        self.pair = nn.Linear(sizes["pairs"], hidden)
        self.mention_in_pair = nn.Linear(hidden, hidden)
        self.link = nn.Linear(sizes["links"], link)
        self.mention_in_link = nn.Linear(hidden, 2 * link)
        self.link_scores = nn.Sequential(
            nn.ReLU(), nn.Linear(link, link), nn.ReLU(), nn.Linear(link, settings.heads + 2)
        )
        self.support = nn.Linear(2 * settings.heads + 2, hidden, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1)
        )
        self.gates = nn.Linear(hidden, 3)

    def forward(
        self,
        states: Tensor,
        traits: Tensor,
        genders: Tensor,
        speakers: Tensor,
        pairs: Tensor,
        links: Tensor,
        allowed: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Score every choice of every mention.

        Args:
            states, traits: (b, m, features). The first trait is 1, and 0 for padding.
            genders: (b, m), from 1 for masculine to -1 for feminine.
            speakers: (b, m, c), who says each mention.
            pairs: (b, m, c, features).
            links: (b, i, j, features).
            allowed: (b, m, c + m), 1 for each column and mention that may be chosen.

        Returns:
            For each round, the probability of each choice (rounds, b, m, c + m), and of the column
            that the choices lead to in the end (rounds, b, m, c).
        """
        mentions = torch.relu(self.mention(torch.cat([self.state(states), traits], -1)))
        pair_states = self.pair(pairs) + self.mention_in_pair(mentions)[:, :, None]
        asking, answering = self.mention_in_link(mentions).chunk(2, -1)
        link_scores = self.link_scores(self.link(links) + asking[:, :, None] + answering[:, None])
        # For each pair of mentions: a logit as antecedent, a gate, and a logit for each head.
        link_scores = link_scores.permute(3, 0, 1, 2)
        present = traits[:, None, :, 0]
        positions = torch.arange(links.shape[1], device=links.device)
        others = (positions[:, None] != positions).float() * present
        # Attending to oneself is how a head abstains.
        attention = (link_scores[2:] + _BARRED * (present - 1)).softmax(-1) * others  # (h, b, i, j)
        gates = 3 * self.gates(mentions)

        columns = pairs.shape[2]
        column_logits = self.score(pair_states)[..., 0]
        antecedent_logits = link_scores[0]
        choices: list[Tensor] = []
        referents: list[Tensor] = []
        for _ in range(self.rounds):
            if referents:
                support = _support(referents[-1], attention, others, speakers, genders)
                column_logits = self.score(pair_states + self.support(3 * support))[..., 0]
                is_known, is_speaker, agrees = _antecedent_traits(referents[-1], speakers, genders)
                antecedent_logits = (
                    link_scores[0]
                    + (link_scores[1] + gates[..., :1]) * is_known
                    + gates[..., 1:2] * is_speaker
                    + gates[..., 2:] * agrees
                )
            logits = torch.cat([column_logits, antecedent_logits], -1) + _BARRED * (allowed - 1)
            choices.append(logits.softmax(-1))

            # Follow the choices of antecedents until they reach a column.
            direct = choices[-1][..., :columns]
            antecedents = choices[-1][..., columns:]
            scores = referents[-1] if referents else logits[..., :columns].softmax(-1)
            for _ in range(self.hops):
                scores = direct + antecedents @ scores
            referents.append(scores)
        return torch.stack(choices), torch.stack(referents)


def _support(
    scores: Tensor, attention: Tensor, others: Tensor, speakers: Tensor, genders: Tensor
) -> Tensor:
    """What the other mentions' `scores` (b, m, c) say for each column, (b, m, c, 2 * h + 2)."""
    continued = attention @ scores
    # Someone who has just meant the speaker is likely to be answered.
    means_speaker = speakers @ scores.transpose(1, 2)
    answered = (attention * means_speaker) @ speakers
    agreement = genders[..., None] * torch.tanh(others @ (genders[..., None] * scores))
    salience = torch.tanh(others @ (genders.abs()[..., None] * scores) / 4)
    support = torch.cat([continued, answered, agreement[None], salience[None]])
    return support.permute(1, 2, 3, 0)


def _antecedent_traits(
    scores: Tensor, speakers: Tensor, genders: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Whether j means a known entity, i's speaker, and someone of i's gender, each (b, i, j)."""
    is_known = 1 - scores[:, None, :, 0]
    is_speaker = speakers @ scores.transpose(1, 2)
    column_genders = torch.tanh((genders[..., None] * scores).sum(1))
    meant_genders = scores[..., 1:] @ column_genders[:, 1:, None]
    return is_known, is_speaker, genders[..., None] * meant_genders.transpose(1, 2)


class ResolverEnsemble(nn.Module):
    """Several `ResolverModel`s. It gives the mean of their last round's choices, (b, m, c + m)."""

    def __init__(self, members: Sequence[ResolverModel]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.stack([member(*inputs)[0][-1] for member in self.members]).mean(0)
