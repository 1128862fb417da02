"""The pages of everybody who is signed in. Importing a module registers its pages with the site."""

from evenmark.desk import home, tokens

__all__ = ["home", "tokens"]
