import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.sources.redaction import redact, redact_and_cap
from tests.support.reading import Reading

BODY = "Zx9Qw" * 8
TOKENS = [
    *(prefix + BODY for prefix in ("ghp_", "github_pat_", "sk-ant-", "sk_live_", "whsec_", "AIza", "xoxb-", "npm_")),
    *(prefix + BODY for prefix in ("hf_", "gsk_", "glpat-", "pypi-Ag", "xai-", "ya29.", f"SG.{BODY}.", f"eyJ{BODY}.")),
    "AKIA" + "Q7" * 8,
    "AGE-SECRET-KEY-1" + BODY.upper(),
]
PASSWORD = "tr0ub4dor"


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_is_known_by_its_shape(token):
    before, hidden, after = redact(f"用 {token} here").split()
    assert (before, hidden.partition(":")[0], after) == ("用", "[redacted", "here")


@pytest.mark.parametrize(
    "form",
    [
        "postgres://app:{}@db/shop", "DB_PASSWORD={}", "PGPASSWORD={} psql", 'password: "{}"', '{{"apiKey": "{}"}}',
        '\\"client_secret\\":\\"{}\\"', "AWS_SECRET_ACCESS_KEY={}", "export GITHUB_TOKEN={}", "MYSQL_PWD={}",
        "mysql -u root -p{}", "curl -u ann:{} host", "sshpass -p {} ssh", "deploy --password {}", "the password is {}",
        "Authorization: Basic {}", "Bearer abc{}", "the api key is {0}{0}{0}", "hooks.slack.com/services/{0}/{0}/{0}",
    ],
)  # fmt: skip
def test_a_secret_is_known_by_what_stands_before_it(form):
    assert PASSWORD not in redact(form.format(PASSWORD))


@pytest.mark.parametrize(
    "text",
    [
        "never commit the password or the api key", "token = next(tokens)", "password: str", "API_KEY=$API_KEY",
        "secret = os.environ['SECRET']", "https://example.com:8080/a@b", "task-management-for-large-teams-2",
        "git show 3f786850e387550fdab836ed7e6dc881de23001b", "max_tokens=4096",
    ],
)  # fmt: skip
def test_code_and_talk_about_secrets_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("lines", [slice(None), slice(1, None), slice(None, -1)], ids=["whole", "tail", "head"])
def test_a_private_key_goes_even_when_only_part_of_it_was_printed(lines):
    key = ["-----BEGIN RSA PRIVATE KEY-----", *[BODY] * 60, "-----END RSA PRIVATE KEY-----"]
    assert redact_and_cap("\n".join(key[lines]), 300) == "[redacted:private-key]"


@given(st.sampled_from([*TOKENS, f"eyJ{BODY * 9}.{BODY * 9}"]), st.integers(0, 800), st.integers(0, 800))
def test_capping_never_leaves_part_of_a_secret(token, before, after):
    capped = redact_and_cap(f"{'. ' * before}{token}{' .' * after}", 600)
    assert token[-10:] not in capped
    assert token[16:26] not in capped or len(token) < 26


def test_capping_keeps_both_ends_of_a_script_without_spaces():
    capped = redact_and_cap(f"始{'数据' * 2000}终", 600)
    assert (capped[0], capped[-1], len(capped) < 700) == ("始", "终", True)


def test_no_part_of_a_log_brings_a_secret_to_disk(world, shop):
    token = TOKENS[0]
    log = world.claude(shop).user(f"push with {token[:9]}\x1b[0m{token[9:]}").shell(f"echo {token}", token, True)
    log.edit(token).write({"type": "ai-title", "aiTitle": f"Use {token}"})
    codex = world.codex(shop, git={"repository_url": f"https://ann:{PASSWORD}@example.com/shop.git"}).user("hi")
    asked = f'{{"questions": [{{"id": "q", "question": "Use {token}?"}}]}}'
    codex.item(type="function_call", name="request_user_input", call_id="c", arguments=asked)
    assert Reading(world).typed[0] == "push with [redacted:github-token]"
    assert not any(map(world.stored, (BODY[5:], BODY[5:].lower(), PASSWORD)))
