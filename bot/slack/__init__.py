"""The Slack app. A delivery passes through intake, the inbox, the courier and the responder, in that order."""
