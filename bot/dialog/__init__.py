"""The dialog manager, and what each move does."""
