"""The neural models: loading them, choosing a device, and windows over long text."""
