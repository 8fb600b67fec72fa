"""The pointer's network. Axes are mentions (m, or i and j), people (p) and heads (h)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True, kw_only=True)
class PointerSettings:
    """The pointer's hyperparameters. `members` networks are trained, and averaged."""

    hidden_size: int = 64
    state_size: int = 32
    entity_size: int = 32
    heads: int = 4
    rounds: int = 3
    state_dropout: float = 0.4
    entity_dropout: float = 0.3  # so that it still serves people whom it has never met
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    epochs: int = 10
    least_steps: int = 1000
    members: int = 6


class PointerModel(nn.Module):
    """Scores mention and person pairs, then lets mentions revise each other for a few rounds.

    Each head attends from a mention to others, such as the one that a pronoun continues, and
    passes on who those are scored as meaning.
    """

    def __init__(self, sizes: dict[str, int], settings: PointerSettings) -> None:
        """`sizes` is the last axis of each input."""
        super().__init__()
        hidden, entity, self.rounds = settings.hidden_size, settings.entity_size, settings.rounds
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
        """Logits for each round (rounds, m, p), and unit queries to the library (m, entity size).

        Args:
            states, traits: (m, features). genders: (m,). speakers: (m, p).
            pairs: (m, p, features). links: (m, m, features). vectors: (p, entity size).
        """
        states = self.dropout(states)
        mentions = torch.relu(self.mention(torch.cat([self.state(states), traits], -1)))
        people = vectors.expand(pairs.shape[0], -1, -1)
        pair_states = (
            self.pair(torch.cat([pairs, people], -1)) + self.mention_in_pair(mentions)[:, None]
        )

        asking, answering = self.mention_in_link(mentions).chunk(2, -1)
        affinity = self.attention(torch.relu(self.link(links) + asking[:, None] + answering))
        positions = torch.arange(links.shape[0], device=links.device)
        others = (positions[:, None] != positions).float()
        # Attending to oneself is how a head abstains.
        attention = affinity.permute(2, 0, 1).softmax(-1) * others  # (h, i, j)

        speaker = speakers @ vectors
        topic = [values.mean(0).expand_as(values) for values in (states, speaker)]
        queries = self.query(torch.cat([states, speaker, *topic, genders[:, None]], -1))
        queries = functional.normalize(queries + attention[0] @ queries)
        from_library = functional.softplus(self.query_weight(mentions)) * 3 * (queries @ vectors.T)

        logits = [self.score(pair_states)[..., 0] + from_library]
        for _ in range(self.rounds - 1):
            scores = logits[-1].softmax(-1)
            continued = attention @ scores
            # Someone who has just meant the speaker is likely to be answered.
            answered = (attention * (speakers @ scores.T)) @ speakers
            agreement = genders[:, None] * torch.tanh(others @ (genders[:, None] * scores))
            support = torch.cat([continued, answered, agreement[None]]).permute(1, 2, 0)
            logits.append(
                self.score(pair_states + self.support(3 * support))[..., 0] + from_library
            )
        return torch.stack(logits), queries


class PointerEnsemble(nn.Module):
    """The members' mean scores. Their vectors stand side by side, so cosines are means too."""

    def __init__(self, members: Sequence[PointerModel]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Takes what a member does. Returns probabilities (m, p) and queries."""
        *features, vectors = inputs
        member_vectors = (vectors * len(self.members) ** 0.5).chunk(len(self.members), -1)
        outputs = [
            member(*features, part)
            for member, part in zip(self.members, member_vectors, strict=True)
        ]
        scores = torch.stack([logits[-1].softmax(-1) for logits, _ in outputs]).mean(0)
        return scores, torch.cat([queries for _, queries in outputs], -1)
