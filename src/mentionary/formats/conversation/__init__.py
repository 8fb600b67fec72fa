"""Conversations from transcripts, subtitles and speech recognisers."""
