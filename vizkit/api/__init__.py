"""The public interface: thin wrappers that give the layers below their conveniences."""
