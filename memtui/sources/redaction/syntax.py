"""Secrets that are known by what stands around them: a name, a command's option, a header or a URL."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from memtui.sources.redaction import names
from memtui.sources.redaction.rule import Match, Rule, Secret
from memtui.sources.redaction.values import Certainty, is_secret, looks_like_a_password, read_value

_NAME = names.NAME
_CLOSING = r"""(?:\\?["'`]\]?|\*\*)?"""
_QUOTE = r"""\\?["']"""
_TYPE = (
    r"(?::[ ]?(?:optional\[|final\[|classvar\[|&(?:'static )?)?"
    r"(?:str|string|secretstr|bytes|final)\]?\??(?: \| \w+)?| string| as string|\[\d*\]| \{ get;(?: set;)? \})"
)
_WITH_A_DIGIT = r"""\\?["'`]?[a-z_.!@#$%^&*+/=-]*\d"""
_SPACE = r"(?:[ \t]|\\\r?\n)+"
_YAML_OPENING = r"(?:[ \t]*[|>][+-]?\r?\n| !!str| &\w+ )?"
_ARGUMENT = r"""(?:[\w$.]+|"[^"\n]*"|'[^'\n]*'), *"""
_SAME_COMMAND = r"(?:[^\n|;&]|\\\r?\n)*?[ \t]"
_IS = "is|was|to|ist|lautet|es|est|é|è|là|är|это|-|—"
_LINE_START = re.compile(r"(?:^|\n)[ \t]*(?:export |- )?$")
_LINE_END = re.compile(r"[ \t]*(?:\r?\n|$)")
_WORD = re.compile(r"[A-Za-z\d!@#$%^&*+_/-]+")
_REACH = 120
_PORT_AND_QUERY = re.compile(r"\d{2,5}[?#]\w+=|[${]")
_COOKIE_VALUE = re.compile(r"=([^\s;]+)")
_SETTING = re.compile(r"[a-z][a-z-]{5,40}")
_DATA_ENTRY = re.compile(r"\s*\n[ \t]+[\w.-]+:[ \t]+")


def _value_at(text: str, start: int, kind: str, certainty: Certainty, *, whole_word: bool = False) -> Iterator[Secret]:
    value = read_value(text, start, whole_word=whole_word)
    if value and is_secret(text[value.start : value.end], certainty, quoted=value.quoted):
        yield Secret(value.start, value.end, kind)


def _after(kind: str, certainty: Certainty, text: str, match: Match) -> Iterator[Secret]:
    """The value that starts at the pattern's group, or else at its end."""
    return _value_at(text, match.start(1) if match.lastindex else match.end(), kind, certainty)


def _named(at_most: Certainty, text: str, match: Match) -> Iterator[Secret]:
    """The first group is the name. The value starts at the second, or else at the match's end."""
    if meaning := names.meaning_of(match[1]):
        start = match.start(2) if match.lastindex == 2 else match.end()
        yield from _value_at(text, start, meaning.kind, min(meaning.certainty, at_most))


def _named_after(text: str, match: Match) -> Iterator[Secret]:
    """The value starts at the first group, and the second is its name."""
    if meaning := names.meaning_of(match[2]):
        yield from _value_at(text, match.start(1), meaning.kind, meaning.certainty)


def _described(text: str, match: Match) -> Iterator[Secret]:
    """In prose, only a password is taken on quotes alone: "the secret is `rotated`" gives none away."""
    meaning = names.meaning_of(match[1])
    return _named(Certainty.HIGH if meaning and meaning.kind == "password" else Certainty.MEDIUM, text, match)


def _assigned(text: str, match: Match) -> Iterator[Secret]:
    name, sign = match[1], match[2]
    meaning = names.meaning_of(name)
    if not meaning or text.startswith(("=", ":"), match.end()) or match[0].startswith("PASS: "):  # a test's result
        return
    starts_line = bool(_LINE_START.search(text, max(0, match.start() - 40), match.start()))
    is_variable = name.isupper() and sign == "="
    is_literal = sign == "=" and (is_variable or name.startswith("-"))  # the shell has no expressions there
    is_setting = starts_line and _is_a_setting(text, match.end(), name, sign)
    certainty = meaning.certainty
    if is_literal or (is_setting and certainty is Certainty.HIGH):
        certainty = Certainty.FULL if certainty > Certainty.LOW else certainty
    yield from _value_at(text, match.end(), meaning.kind, certainty, whole_word=is_variable and starts_line)


def _is_a_setting(text: str, start: int, name: str, sign: str) -> bool:
    """Whether a line is `name: word` as in YAML or a properties file. Code would go on, or name a type or variable."""
    word = _SETTING.match(text, start)
    if not word or not _LINE_END.match(text, word.end()) or word[0] in name.lower():
        return False
    return sign in ("=", ": ")


def _option(text: str, match: Match) -> Iterator[Secret]:
    meaning = names.meaning_of(match[1])
    if not meaning or text.startswith("-", match.end()) or match[1].startswith(("no-", "ask-")):
        return
    certainty = Certainty.FULL if meaning == ("password", Certainty.HIGH) else meaning.certainty
    yield from _value_at(text, match.end(), meaning.kind, certainty)


def _mentioned(text: str, match: Match) -> Iterator[Secret]:
    """A name and a word, with only a space between them. That is mostly prose, so the word must stand out."""
    if meaning := names.meaning_of(match[1]):
        word = match[2]
        is_mixed = len(word) >= 8 and word != word.lower() and word != word.upper()
        is_setting = not match[1].isalpha() or match[1].isupper()
        is_quoted = word.startswith(("'", '"'))
        stands_out = is_setting or (meaning.certainty is Certainty.HIGH and (is_mixed or is_quoted))
        stands_out = stands_out and meaning.certainty > Certainty.LOW
        yield from _value_at(text, match.start(2), meaning.kind, Certainty.MEDIUM if stands_out else Certainty.LOW)


def _group(kind: str, certainty: Certainty, _: str, match: Match) -> Iterator[Secret]:
    group = match.lastindex or 0
    if is_secret(match[group], certainty, quoted=True):
        yield Secret(*match.span(group), kind)


def _in_url(text: str, match: Match) -> Iterator[Secret]:
    if not _PORT_AND_QUERY.match(match[match.lastindex or 0]):
        yield from _group("password", Certainty.FULL, text, match)


def _obvious_password(text: str, match: Match) -> Iterator[Secret]:
    start = match.end(1)
    words = _WORD.finditer(text[start : start + _REACH].partition("\n")[0])
    for word in islice(words, 1) if match[1][0].isspace() else words:
        if word.end() < _REACH and looks_like_a_password(word[0]) and is_secret(word[0], Certainty.LOW, quoted=True):
            yield Secret(start + word.start(), start + word.end(), "password")


def _cookies(text: str, match: Match) -> Iterator[Secret]:
    for value in _COOKIE_VALUE.finditer(text, *match.span(1)):
        if is_secret(value[1], Certainty.MEDIUM, quoted=True):
            yield Secret(*value.span(1), "token")


def _kubernetes_data(text: str, match: Match) -> Iterator[Secret]:
    position = match.end()
    while (entry := _DATA_ENTRY.match(text, position)) and (value := read_value(text, entry.end())):
        yield from _value_at(text, entry.end(), "secret", Certainty.FULL)
        position = value.end + value.quoted


_password_follows = partial(_after, "password", Certainty.FULL)

# Programs that take a password after an option whose name does not say so.
_PASSWORD_OPTIONS = (
    rf"\b(?:mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar) (?:{_SAME_COMMAND})?-p",
    r"\bsshpass (?:-[a-oq-z] )*-p[ \t]*",
    rf"\b(?:mongo\w*|cqlsh|cypher-shell|twine) (?:{_SAME_COMMAND})?-p{_SPACE}",
    rf"\b(?:docker|podman|helm registry|oc|az|cf|skopeo) login (?:{_SAME_COMMAND})?-p{_SPACE}",
    rf"\b(?:sqlcmd|bcp|zip|unzip|ipmitool|mosquitto_[ps]ub) (?:{_SAME_COMMAND})?-P[ \t]*",
    rf"\b(?:redis|valkey)-cli (?:{_SAME_COMMAND})?(?:-a|AUTH){_SPACE}",
    rf"\bldap[a-z]+ (?:{_SAME_COMMAND})?-w{_SPACE}",
    rf"\bsmbclient (?:{_SAME_COMMAND})?-U ?[\w.\\]+%",
    r"\bhtpasswd -[A-Za-z]*b[A-Za-z]* \S+ \S+ ",
    r"\bnet user \S+ |\brabbitmqctl (?:add_user|change_password) \S+ |\bvault login (?:token=)?",
    rf"\bssh-keygen (?:{_SAME_COMMAND})?-[NP]{_SPACE}|\bopenssl enc (?:{_SAME_COMMAND})?-k{_SPACE}",
    rf"\bsecurity add-\w+-password (?:{_SAME_COMMAND})?-w{_SPACE}",
    rf"(?:\bsudo -S|--password-stdin|--with-token|\bchpasswd|\bsecret (?:put|set))(?:{_SAME_COMMAND})?<<< *",
    rf"\bcreate secret generic (?:{_SAME_COMMAND})?--from-literal[= ](?:\w*(?:dsn|key|auth))=",
    r"\blftp -u [^\s,]+,",
    r"\bConvertTo-SecureString (?:-String )?",
    r"[ \t]-pass(?:in|out|word)? pass:",
    rf"\b(?:gh secret set|vercel env add) (?:{_SAME_COMMAND})?(?:-b|--body|--value){_SPACE}",
)
_USER_OPTION = rf"\b(?:curl|https?|xh)[ \t](?:{_SAME_COMMAND})?(?:-u|--user|-a|--auth)[ =]*"

RULES = (
    # name = value, in any language
    Rule(
        rf"{_NAME}{_CLOSING}{_TYPE}?([ \t]*(?::=|=>|\?=|\|\|=|<-|:-|[=:：＝])(?:\*\*)?{_YAML_OPENING}[ \t]*)",
        _assigned,
    ),
    Rule(rf"{names.VAGUE_NAME}{_CLOSING}[ ]*(?::=|=>|[=:])[ ]*({_WITH_A_DIGIT})", partial(_named, Certainty.LOW)),
    # password:, and the value on the next line or in a list
    Rule(
        rf"(?m){_NAME}{_CLOSING}[ ]*[:=](?:[ ]*\r?\n[ \t]+(?:- )?)({_WITH_A_DIGIT}\S*[^\s:])\r?$",
        partial(_named, Certainty.MEDIUM),
    ),
    Rule(
        rf"{names.VAGUE_NAME}{_CLOSING}[ ]*[:=][ ]*(?:\[|\r?\n[ \t]+(?:- |[\w-]+: ))({_WITH_A_DIGIT})",
        partial(_named, Certainty.LOW),
    ),
    # setPassword("…"), password == "…", env.PASSWORD || "…"
    Rule(rf"{_NAME}{_CLOSING}(?:\(|[ ]*(?:[=!]==?|\|\||\?\?)[ ]*)({_QUOTE})", partial(_named, Certainty.MEDIUM)),
    # define("DB_PASSWORD", "…"), ["--token", "…"]
    Rule(rf"{_NAME}{_QUOTE},[ ]*({_QUOTE})", partial(_named, Certainty.MEDIUM)),
    # name: DB_PASSWORD, and then value: …
    Rule(
        rf"""{_NAME}{_CLOSING}(?:</\w+>)?(?:[\s,{{]|\\n)*(?:type *= *string\s*)?"""
        rf"""(?:(?:{_QUOTE})?(?:parameter)?(?:value|default)(?:{_QUOTE})?[ ]*[:=][ ]*|<(?:value|string)>)""",
        partial(_named, Certainty.HIGH),
    ),
    Rule(
        rf"""\bvalue{_CLOSING}[ ]*[:=][ ]*([^\s,]+),?\s+["']?(?:name|key){_CLOSING}[ ]*[:=][ ]*["']?{_NAME}""",
        _named_after,
    ),
    # login("ann", "…"), connect(host, "ann", "…")
    Rule(
        rf"(?i)(?:(?:auth|credentials?|login)[ =]*\(|connect(?:ion)?\({_ARGUMENT}){_ARGUMENT}({_QUOTE})",
        partial(_after, "password", Certainty.MEDIUM),
    ),
    # <password>…</password>
    Rule(rf"<(?:\w+:)?{_NAME}(?: [^<>\n]*)?>\s*([^<>\s]+\s*</|<!\[CDATA)", partial(_named, Certainty.HIGH)),
    # <entry key="password">…</entry>
    Rule(rf"""{_NAME}["']>\s*([^<>\s]+\s*</)""", partial(_named, Certainty.HIGH)),
    # --token …
    Rule(rf"""(?:^|[\s"'`])--?{_NAME}{_SPACE}""", _option),
    Rule(rf"[ \t]--{names.VAGUE_NAME}{_SPACE}", _option),
    Rule(r"""(?i)(?:auth|credentials)(?:=|[ ])["']?\w+:([^\s"'/:]+)""", partial(_group, "password", Certainty.MEDIUM)),
    # the password for staging is …, and a table's row
    Rule(
        rf"{_NAME}{_CLOSING}(?:(?: (?:for|of|für|de|del|do|da|du|от|для|к)(?: [^\s:]+){{1,4}}?(?: (?:{_IS}):?|:)"
        rf"| (?:{_IS})(?: now)?:?| +\|) +|[ ]?(?:是|为|為|は|는|은)[:：]?[ ]?)",
        _described,
    ),
    # ENV API_KEY …, aws configure set aws_secret_access_key …, the token …
    Rule(rf"{_NAME}[ \t]+({_WITH_A_DIGIT}[!-~]*)", _mentioned),
    Rule(r"\b(?:api|API) [Kk]ey(?: is|:)? ", partial(_after, "api-key", Certainty.MEDIUM)),
    Rule(r"(?m)(?:\bmachine \S+\s+login \S+\s+password|^[ \t]*(?:requirepass|masterauth))[ \t]+", _password_follows),
    Rule(
        r"(?i:\bidentified (?:with \w+ )?(?:by|as)|\b(?:with|encrypted|login|(?:user|role) \S+) password) +(E?['\"])",
        _password_follows,
    ),
    # a line of .pgpass: host:port:database:user:password
    Rule(
        r"""(?m)(?:^|["' \t])(?:[a-z*][\w.*-]*|\d+(?:\.\d+){3})"""
        r""":(?:\d{4,5}|\*):[a-z_*][\w-]*:[a-z_*][\w.@-]*:([^\s"']+)""",
        partial(_group, "password", Certainty.FULL),
    ),
    # Redis, typed at its prompt or in a script: AUTH [user] password
    Rule(r"(?m)(?:^|> )AUTH (?:[a-z][\w-]* )?(\S+)\r?$", partial(_after, "password", Certainty.MEDIUM)),
    Rule(r"\bIDENTIFIED BY ", partial(_after, "password", Certainty.MEDIUM)),
    Rule(r"(?i:\bset password for) \S+ *= *", _password_follows),
    Rule(r"\bsqlplus (?:-\w )*\w+/([^\s@]+)", partial(_group, "password", Certainty.FULL)),
    Rule("|".join(_PASSWORD_OPTIONS), _password_follows),
    Rule(
        rf"""{_USER_OPTION}(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:]*:([^\s"']+))""",
        partial(_group, "password", Certainty.FULL),
    ),
    Rule(
        r"""\b(?:echo|printf) (?:-[ne]+ )?("[^"\n]+"|'[^'\n]+'|[^\s|]+) *\| *"""
        rf"(?:sudo -S|(?:sudo )?(?:ch)?passwd|{_SAME_COMMAND}--(?:password-stdin|with-token))",
        _password_follows,
    ),
    Rule(
        r"""(?i)\bauthorization\\?["']?\]?[ ]*[:=,][ ]*\\?["']?(?:[a-z]+ )?""",
        partial(_after, "token", Certainty.MEDIUM),
    ),
    Rule(r"(?i)\bbearer ([a-z_.~+/-]*\d[\w.~+/-]*=*)", partial(_group, "token", Certainty.MEDIUM)),
    Rule(r"""(?i)\bcookie: *([^\n"'\\]+)""", _cookies),
    Rule(r"""://[^\s:/@"']*:([^\s/"']+|[^\s@"'\d][^\s@"']*)@|\b[\w.-]+:([^\s/:"']+)@tcp\(""", _in_url),
    Rule(r"://([\w-]{20,})(?::[\w-]*)?@", partial(_group, "token", Certainty.LOW)),
    Rule(r"\bkind: Secret\s*\n(?:(?:[ \t]|metadata:|type:|apiVersion:).*\n)*(?:data|stringData):", _kubernetes_data),
    # Whatever the syntax or the language: an obvious password soon after a word for one, or after such an option
    Rule(rf"({names.LOGGING_IN}|[ \t]-[pPkNw])[^\n]*?(?:[A-Z][a-z]*\d|\d[a-z]*[A-Z])", _obvious_password),
)
