"""Conversations from transcripts, chats, subtitles, tables and speech recognisers."""
