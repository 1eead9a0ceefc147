"""What a feature is made of: machines, inputs, proposals, refusals and tool declarations."""
