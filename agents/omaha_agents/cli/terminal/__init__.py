"""Results as the terminal prints them. A command imports its module only when it runs."""
