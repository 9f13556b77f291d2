"""Where the kit meets other tools: handouts, notebooks, platforms and gradebooks."""
