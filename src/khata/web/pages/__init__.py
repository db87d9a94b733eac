"""The pages, a module for each part of the app. Each reads a request, calls the rooms above, and fills a template."""
