"""Turkish, in which "I" is the capital of "ı", and "İ" that of "i"."""

from .habits import Habits

_LOWER_CASE = str.maketrans("Iİ", "ıi")


class Turkish(Habits):
    name = "turkish.v2"
    # Text that was put in lower case by other rules matches too.
    respellings = str.maketrans({"ı": "i", "\u0307": ""})

    def normalise(self, text: str) -> str:
        return super().normalise(text.translate(_LOWER_CASE))
