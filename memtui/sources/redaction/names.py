"""Which names are given to secrets."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from memtui.sources.redaction.values import Certainty

_PASSWORD = (
    "password|passwd|passphrase|passcode|passwort|kennwort|zugangsdaten|contraseña|contrasena|senha|palavra.passe"
    r"|(?:\b|_)mdp\b"  # so short that it turns up in random ids
    "|mot de passe|wachtwoord|lösenord(?:et)?|adgangskode|passord|salasana|has[łl]o|heslo|geslo|lozinka|jelszó"
    "|parool|slaptažodis|[şs]ifre(?:si|m)?|parola(?: d'ordine)?|m[ậa]t kh[ẩa]u|kata sandi|kata laluan"
    "|парол(?:ь|я|ем|ю|а)|κωδικός(?: πρόσβασης)?|סיסמ[הא]|كلمة المرور|كلمة السر|رمز عبور|گذرواژه|पासवर्ड|পাসওয়ার্ড"
    "|รหัสผ่าน|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호|패스워드"
)
_OTHER_SECRET = (
    "clave|chave|schlüssel|jeton|ключ(?: api)?|токен|секрет|密钥|密鑰|秘钥|金鑰|令牌|トークン|シークレット|キー|토큰"
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SECRET_KEY = "api|access|secret|private|account|signing|encryption|master|role|license|subscription|consumer|shared"
_HARMLESS_KEY = "public|pub|publishable|primary|foreign|cache|sort|partition|idempotency|storage|object|s3|ssh|host"
_HARMLESS_TOKEN = "page|next|continuation|cancellation|pagination|max|sync|eos|bos|pad|unk"
_HARMLESS_SECRET = "existing|pull|tls"  # Kubernetes names a Secret there

_VAGUE = (
    "key|key.data|auth|cred|credential|cookie|sig|amz.signature|salt|sessionid|session.cookie|gitlab.session|pat|otp"
    "|(?:password|secret|token)s"
)

# For RE2, to find the names that are worth giving to `meaning_of`.
_STEM = f"{_PASSWORD}|{_OTHER_SECRET}|pass|pwd|pw|psk|secret|token|(?:{_SECRET_KEY})[_.-]?key"
NAME = rf"(?i)([\w.-]*(?:{_STEM})(?:(?-i:[A-Z\d_.-])[\w.-]*)?)"
VAGUE_NAME = rf"(?i)([\w.-]*(?:{_VAGUE})s?(?:_?\d+)?)"
LOGGING_IN = rf"(?i:{_PASSWORD}|secret|api.?key|credential|\bcreds\b|\blogin\b|auth ?[=(]|add.user)"

# The end of a name, as lower-case words with spaces between them.
_ENDINGS = (
    (f"{_PASSWORD}|(?<=. )pass|(?:ssh|db|pg|store|key|require)pass|pwd|\\bpw|\\bpsk", "password", Certainty.HIGH),
    (r"\bpass", "password", Certainty.MEDIUM),
    (f"(?:{_SECRET_KEY}) ?key", "api-key", Certainty.HIGH),
    (f"(?:{_HARMLESS_KEY}) key|(?:{_HARMLESS_TOKEN}) token|(?:{_HARMLESS_SECRET}) secret", "", None),
    ("secret", "secret", Certainty.HIGH),
    (f"token|bearer|passwords|api ?keys|{_OTHER_SECRET}", "token", Certainty.MEDIUM),
    (rf"\b(?:{_VAGUE})s?", "secret", Certainty.LOW),
)
# After the telling word, these still name the secret itself, as in API_KEY_2 and SECRET_KEY_BASE.
_SAME_THING = re.compile(
    r"(?: (?:\d+|v|base|value|data|plain|text|raw|string|str|hex|b|old|new|prod|production|staging|dev|test|live"
    r"|local|admin|root|replica|backup|ci|rw|ro|confirmation|confirm))+$"
)
# And these name something about it, as in TOKEN_URL and PASSWORD_FILE.
_ABOUT_IT = re.compile(
    r" (?:url|uri|endpoint|host|file|filename|path|dir|name|id|arn|ref|type|kind|field|header|label|prefix|env|var"
    r"|length|len|size|count|limit|ttl|expiry|expires|at|timeout|version|algorithm|method|mode|policy|pattern|regex"
    r"|address|fingerprint|sha|checksum|digest|commit|stdin|command|cmd)s?$"
)
_SWITCH = re.compile(r"(?:require|requires|has|is|show|hide|allow|skip|enable|disable) (?!pass$)")
_HOLDS_INPUT = ("value", "text", "body")
_CONTROL = re.compile(r"(?i)(?: (?:input|field|box|textbox))+$")
_LONGEST_NAME = 80


class Meaning(NamedTuple):
    kind: str
    certainty: Certainty


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> Meaning | None:
    """What a value with this name would be, or None if the name is not a secret's."""
    name = name[-_LONGEST_NAME:]
    words = " ".join(_WORD.findall(name)) if name.isascii() else name
    words = _SAME_THING.sub("", words.lower())
    if _ABOUT_IT.search(words) or _SWITCH.match(words):
        return None
    for ending, kind, certainty in _ENDINGS:
        if re.search(f"(?:{ending})$", words):
            return None if certainty is None else Meaning(kind, certainty)
    for ending, kind, certainty in _ENDINGS:  # an unknown word follows, as in GITHUB_TOKEN_ACME
        if certainty in (Certainty.HIGH, Certainty.MEDIUM) and re.search(f"(?:{ending}) ", words):
            return Meaning(kind, Certainty.LOW)
    return None


def meaning_of_argument(name: str, arguments: Mapping[str, str]) -> Meaning | None:
    """A tool that fills a form or sets a variable names the secret in another argument: `field` and `value`, say."""
    if name.lower() == "authorization":
        return Meaning("token", Certainty.FULL)
    if name not in _HOLDS_INPUT:
        return meaning_of(name)
    labels = (value for other, value in arguments.items() if other != name and len(value) <= _LONGEST_NAME)
    meaning = next(filter(None, (meaning_of(_CONTROL.sub("", label)) for label in labels)), None)
    return meaning and meaning._replace(certainty=Certainty.MEDIUM)
