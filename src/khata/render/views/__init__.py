"""How each thing is laid out: a module named after its class, with a `document(thing, lang, **options)` function."""
