"""Errors whose text is one line meant for the user, in a terminal or on a page."""


class KpwebError(Exception):
    """Base of every error that the user can act on."""


class InputError(KpwebError):
    """A file or text cannot be used."""


class ParameterError(KpwebError):
    """An unknown method, protocol or parameter, or a value out of range."""


class ResourceError(KpwebError):
    """A Wikipedia index or word list is missing, damaged or of another version."""
