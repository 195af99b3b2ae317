"""Secrets that are known by their own shape, which is mostly a prefix that their issuer gives them."""

from collections.abc import Iterator
from functools import partial

from memtui.sources.redaction.rule import Match, Rule, Secret
from memtui.sources.redaction.values import looks_random

_TAIL = r"[\w-]{15,}(?:[.+/~][\w+/-]{6,})*=*"

# No word starts like these, so they count wherever they stand.
_CERTAIN = {
    "private-key": r"AGE-SECRET-KEY-1[A-Z0-9]{20,}",
    "github-token": r"(?:gh[pousr]|github_pat)_\w{20,}",
    "aws-key": r"\b(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b",
    "slack-token": r"(?:xoxe\.)?(?:xox[abeoprs]|xapp)-[\w-]{15,}",
    "jwt": r"eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*",
    "api-key": rf"(?:AIza|ya29\.|GOCSPX-|sk-ant-|sk-proj-|whsec_|[sr]k_(?:live|test|prod)_){_TAIL}",
}

# An identifier can start like these, so what follows must look random.
_PREFIXES = (
    r"sk[-_]|gsk_|xai-|pplx-|hf_|api_org_|r8_|nvapi-|tvly-|pcsk_|lsv2_|fw_|csk-",  # model hosts
    r"npm_|pypi-|rubygems_|CLOJARS_|dckr_pat_|AKCp|cmVmd",  # package registries
    r"gl(?:pat|cbt|dt|ffct|ft|imt|agent|oas|ptt|rt|soat)-|GR1348941|ATATT|ATBB|sgp_|bkua_|CCIPAT_",  # forges and CI
    r"do[opr]_v1_|LTAI|ABSK|bedrock-api-key-|HRKU-|fo1_|fm[12][ar]?_|tk-us-|nfp_|rnd_|sha256~|v1\.0-",  # clouds
    r"sbp_|sb_secret_|pscale_(?:tkn|oauth|pw)_|npg_|dapi|pnu_|pul-|ico-|s-s4t2|tskey-|API-",  # infrastructure
    r"hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|ops_|A3-",  # secret stores
    r"gl(?:c|sa)_|eyJrIjoi|sntry[su]_|dt0c01\.|NRAK-|phx_|PMAK-",  # monitoring
    r"SG\.|xkeysib-|lin_api_|ntn_|secret_|figd_|rdme_|fio-u-|p8e-|EAA[ACM]|sm_[aps]at_",  # mail and workplace tools
    r"shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|shippo_(?:live|test)_|duffel_(?:live|test)_|EZ[AT]K|FLWSECK",  # commerce
)
_OTHER_SHAPES = (
    r"\bSK[0-9a-fA-F]{32}\b",  # Twilio
    r"\b4b1d[A-Za-z0-9]{38}\b",  # ClickHouse
    r"\b\d{8,10}:AA[\w-]{30,}|\bbot\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",  # Discord
    r"\b\w{14}\.atlasv1\.[\w=-]{20,}",  # Terraform Cloud
    r"\bpat\w{14}\.[0-9a-f]{64}",  # Airtable
    r"\b[ps]at\.[\w-]{22}\.\w{24}\.\w{20}",  # Harness
    r"[\w~.]{3}\dQ~[\w~.-]{31,}",  # Microsoft Entra
    r"\b\d{15,16}[|%][\w-]{27,}",  # Facebook
    r"\b\w{6}_\w{29}_mmk\b",  # MaxMind
    r"\b(?:LS0tLS1CRUdJTi|ZXlKaGJHY2lPaU)[\w+/]{20,}=*",  # a PEM block or a JWT, in Base64 once more
)
_WEBHOOKS = (
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
    r"|\.webhook\.office\.com/webhookb2)/([\w/@+-]{20,})"
)


def _always(kind: str, _: str, match: Match) -> Iterator[Secret]:
    yield Secret(*match.span(match.lastindex or 0), kind)


def _if_random(_: str, match: Match) -> Iterator[Secret]:
    if looks_random(match[match.lastindex or 0]):
        yield Secret(*match.span(), "api-key" if match[0].startswith(("sk", "SG.")) else "token")


RULES = (
    *(Rule(pattern, partial(_always, kind)) for kind, pattern in _CERTAIN.items()),
    Rule(rf"\b(?:{'|'.join(_PREFIXES)})([\w+-][\w+/.=-]{{14,}}[\w=-])", _if_random),
    Rule("|".join(_OTHER_SHAPES), _if_random),
    Rule(_WEBHOOKS, partial(_always, "webhook")),
)
