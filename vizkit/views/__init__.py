"""Pictures of a trace. Import each view from its own module, so that it loads only when used."""
