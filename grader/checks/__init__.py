"""The graders as pytest tests, and the plugin that offers them."""
