"""One short coordinator for each command. None of them knows a front end."""
