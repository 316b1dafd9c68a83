"""What the owner learns from transcripts, and the corrections that they make."""
