"""The models and text measures that the strategies are built from."""
