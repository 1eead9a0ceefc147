"""The `Live` module that scripts see: throwaway wrappers around the model."""
