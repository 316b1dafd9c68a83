"""The systems of Yim (2020) and Borse (2017), as parts of the chat. The default method imports none of this."""
