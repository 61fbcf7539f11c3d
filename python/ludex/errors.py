"""What Ludex raises, beside TypeError for a value of the wrong type."""


class Error(ValueError):
    """Faulty rules, files or arguments. The message names the cause."""


class IllegalMove(Error):
    """A move or an action that is not legal where it was made."""


class RuleFault(Error):
    """Play met a fault of the rules, such as a role with no move or no goal. `ludex check` looks for them."""
