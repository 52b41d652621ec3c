"""The families of models that a source is told among, in the order of every head's columns."""

FAMILIES = tuple("openai claude gemini llama deepseek qwen mistral grok legacy other".split())
