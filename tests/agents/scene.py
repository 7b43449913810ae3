"""The project in which the real clients are driven, and in which what they sent is replayed."""

from pathlib import Path

RECORDED = Path(__file__).parent / "recorded"
BRIEFED, ON_CHARGE, ON_REFUND = (
    "Deploy only from main",
    "Amounts are in cents",
    "A refund is a negative charge",
)
READ = "cat billing/charge.py"
EDIT = "sed -i 's/-charge/-2 * charge/' billing/refund.py"
DRIFT = "no longer the code"


def set_scene(shop):
    """The briefing quotes the surest learnings, so the two that the hook should bring are less sure."""
    palace = shop.open()
    palace.learn(ON_CHARGE, anchors=["billing/charge.py::charge_card"], confidence=0.3)
    palace.learn(ON_REFUND, anchors=["billing/refund.py::refund_charge"], confidence=0.3)
    for text in (BRIEFED, "Tabs are banned", "Logs hold no e-mail address", "Times are UTC"):
        palace.learn(text, confidence=1.0)
    return palace
