"""The network of AMORE-UPF (Aina et al. 2018), equations 1 to 3 and 5."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True, kw_only=True)
class AmoreSettings:
    """The hyperparameters of Aina et al. (2018).

    Attributes:
        library: Whether the output is compared with an entity library, or is a linear layer.
        hidden_size: The width of each direction of the LSTM.
        entity_size: The embedding dimension of speakers and of the library.
        input_dropout: The dropout before the LSTM.
        hidden_dropout: The dropout after it.
        learning_rate: Adam's learning rate.
        batch_size: The chunks in a batch.
        chunk_size: The most words in a chunk.
        epochs: The most passes over a fold's data.
        patience: How many epochs without a better macro-F1 end a fold.
        folds: How many models the ensemble has, each with another part of the data held out.
    """

    library: bool = True
    hidden_size: int = 459
    entity_size: int = 134
    input_dropout: float = 0.008
    hidden_dropout: float = 0.0013
    learning_rate: float = 0.0005
    batch_size: int = 24
    chunk_size: int = 757
    epochs: int = 50
    patience: int = 5
    folds: int = 5


class AmoreModel(nn.Module):
    """A BiLSTM over words and speakers, with or without the entity library.

    Args:
        word_vectors: (words + 1, size), from which the word embeddings start.
        speakers: How many speakers have an embedding.
        entities: How many entities there are. They are the first speakers, in the library's order.
        settings: The hyperparameters.
    """

    def __init__(
        self, word_vectors: Tensor, *, speakers: int, entities: int, settings: AmoreSettings
    ) -> None:
        super().__init__()
        size = word_vectors.shape[1]
        self.words = nn.Embedding.from_pretrained(  # type: ignore[no-untyped-call]
            word_vectors.clone(), freeze=False
        )
        self.speakers = nn.Embedding(speakers + 1, settings.entity_size, padding_idx=0)
        self.input_dropout = nn.Dropout(settings.input_dropout)
        self.hidden_dropout = nn.Dropout(settings.hidden_dropout)
        # Two LSTMs over padded batches are much faster on a CPU than one over packed ones.
        input_size = size + settings.entity_size
        self.rightward = nn.LSTM(input_size, settings.hidden_size)
        self.leftward = nn.LSTM(input_size, settings.hidden_size)
        output_size = settings.entity_size if settings.library else entities
        self.output = nn.Linear(2 * settings.hidden_size, output_size)
        # Not tied, but starting alike, so that "I" can find a speaker who is rarely mentioned.
        listed_speakers = self.speakers.weight[1 : entities + 1].detach().clone()
        self.library = nn.Parameter(listed_speakers) if settings.library else None

    def forward(
        self, words: Tensor, speakers: Tensor, lengths: Tensor, steps: Tensor, columns: Tensor
    ) -> Tensor:
        """Read each mention off the hidden state at its last word.

        Args:
            words: (steps, chunks), padded at the end.
            speakers: (steps, chunks, speakers of a turn).
            lengths: (chunks,).
            steps, columns: (mentions,), where in `words` each mention ends.

        Returns:
            (mentions, entity size), or without the library (mentions, entities).
        """
        embedded = torch.cat([self.words(words), self.speakers(speakers).sum(2)], dim=-1)
        inputs = self.input_dropout(torch.tanh(embedded))

        # Each chunk is reversed within its own length, so that its padding stays at the end.
        all_steps = torch.arange(words.shape[0], device=words.device)
        all_columns = torch.arange(words.shape[1], device=words.device)
        mirrored_steps = (lengths - 1 - all_steps[:, None]).abs()  # (steps, chunks)
        rightward, _ = self.rightward(inputs)
        leftward, _ = self.leftward(inputs[mirrored_steps, all_columns])

        from_left = rightward[steps, columns]
        from_right = leftward[mirrored_steps[steps, columns], columns]
        outputs: Tensor = self.output(self.hidden_dropout(torch.cat([from_left, from_right], -1)))
        return outputs

    def logits(self, outputs: Tensor) -> Tensor:
        """(mentions, entities): the logits for `outputs`, which with a library are cosines."""
        if self.library is None:
            return outputs
        return functional.normalize(outputs) @ functional.normalize(self.library).T
