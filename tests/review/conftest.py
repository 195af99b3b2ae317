import pytest

PNPM, CENTS, SECRET = "Use pnpm, never npm.", "Amounts are integer cents.", "Never print the signing key."


@pytest.fixture
def rules(world, shop):
    """Ids by text."""
    kinds = {PNPM: "convention", CENTS: "fact", SECRET: "constraint"}
    return {text: world.json("add", text, "--kind", kind, cwd=shop)["id"] for text, kind in kinds.items()}
