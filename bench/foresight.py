"""How often Foresight has an agent's search ready, and what that saves: python bench/foresight.py [TURNS]

The tasks, memories and searches are model-written. A writer predicts too, if the default one has been pulled.
"""

import sys
import time
from statistics import mean, median

from recall import long_history

from memtui.config import RecallSettings, Settings
from memtui.distill.layers import rebuilding
from memtui.records import Job
from memtui.review import review
from memtui.sidecar.requests import Answers

MEMORIES = [
    "Stripe webhooks must be idempotent.",
    "Payments are stored in cents.",
    "Refunds go through the payments service.",
    "Never edit a migration that has been merged.",
    "Run make snapshot before a database migration.",
    "Tests use real Postgres.",
    "Never mock the queue in tests.",
    "Flaky tests are fixed, not retried.",
    "Deploys go to staging first.",
    "Never deploy on a Friday.",
    "Sessions are signed cookies, not JWTs.",
    "Login goes through the company SSO.",
    "Style with Tailwind, never inline CSS.",
    "Buttons come from the design system.",
    "Logs are JSON, with a request id.",
    "Never log an email address.",
    "The public API is versioned in the path.",
    "API errors follow RFC 7807.",
]

# Each prompt, with what an agent might then search for.
TASKS = {
    "Add retries to the Stripe webhook handler": ["stripe webhook retries", "webhook idempotency", "payments"],
    "Write a migration that adds a locale column to users": ["migrations", "users locale column", "schema conventions"],
    "The checkout test is flaky on CI, find out why": ["flaky checkout test", "tests", "CI configuration"],
    "Deploy the new search service to production": ["deploy", "deploy search service", "release checklist"],
    "People get logged out after five minutes": ["session expiry", "login", "authentication cookies"],
    "Restyle the buttons on the pricing page": ["pricing page buttons", "css conventions", "design system"],
    "Log every failed refund with enough detail to debug it": ["logging format", "failed refunds", "personal data"],
    "Add a rate limit to the public API": ["API rate limit", "API errors", "redis"],
}
THINKING = 2.0  # seconds from the prompt to the agent's first search


def timed(answers: Answers, query: str, project_id: int) -> tuple[float, dict]:
    start = time.perf_counter()
    found = answers.search(query, project_id)
    return 1000 * (time.perf_counter() - start), found


def measure(turns: int) -> None:
    with long_history(turns) as (store, models, project_id):
        for text in MEMORIES:
            review.add(store, project_id, text)
        rebuilding.rebuild(store, models, store.tasks.due(Job.LAYERS, 1, float("inf")))
        on, off = Answers(Settings(), models), Answers(Settings(recall=RecallSettings(foresight=False)), models)
        for answers in (on, off):
            answers.search("load the vectors", project_id)

        def texts(found: dict) -> set[str]:
            return {turn.text for turn in store.turns.many(found["ids"])}

        hits, misses, kept = [], [], []
        for task, queries in TASKS.items():
            on.prompt(task, project_id, "session")
            time.sleep(THINKING)
            for query in queries:
                (quick, found), (slow, usual) = timed(on, query, project_id), timed(off, query, project_id)
                (hits if found["foreseen"] else misses).append((quick, slow))
                if found["foreseen"]:
                    kept.append(len(texts(found) & texts(usual)) / len(texts(usual)))
        print(f"ready: {len(hits)} of {len(hits) + len(misses)}; they hold {mean(kept or [0]):.0%} of the usual turns")
        for name, pairs in {"a hit": hits, "a miss": misses}.items():
            if pairs:
                quick, slow = map(median, zip(*pairs, strict=True))
                print(f"{name}: median {quick:.0f} ms, against {slow:.0f} ms without Foresight")


if __name__ == "__main__":
    measure(int(sys.argv[1]) if sys.argv[1:] else 100_000)
