import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.sources.redaction import argument_values, redact, redact_and_cap
from tests.support.limits import finishes, fragments
from tests.support.reading import Reading

BODY = "Zx9Qw" * 8
TOKENS = [
    *(prefix + BODY for prefix in ("ghp_", "github_pat_", "sk-ant-", "sk_live_", "whsec_", "AIza", "xoxb-", "npm_")),
    *(prefix + BODY for prefix in ("hf_", "gsk_", "glpat-", "pypi-Ag", "xai-", "ya29.", f"SG.{BODY}.", f"eyJ{BODY}.")),
    *(prefix + BODY for prefix in ("hvs.", "shpat_", "lin_api_", "dckr_pat_", "123456789:AA", "LS0tLS1CRUdJTi")),
    "AKIA" + "Q7" * 8,
    "AGE-SECRET-KEY-1" + BODY.upper(),
]
PASSWORD = "tr0ub4dor"
FORMS = (
    r"""
postgres://app:¤@db/shop
redis://:¤@cache:6379
app:¤@tcp(db:3306)/shop
jdbc:mysql://db/shop?user=app&password=¤&ssl=true
Server=db;User Id=sa;Password=¤;Encrypt=true
DB_PASSWORD=¤
PGPASSWORD=¤ psql
SSHPASS=¤ sshpass -e ssh
MYSQL_PWD=¤
API_KEY_2=¤
STRIPE_SECRET_KEY_LIVE=¤
SECRET_KEY=django-insecure-9(x¤
export GITHUB_TOKEN=¤
$env:DB_PASSWORD = "¤"
${DB_PASSWORD:-¤}
ENV API_KEY ¤
spring.datasource.password=¤
//registry.example.com/:_authToken=¤
password: "¤"
password: ¤
secret_key_base: ¤
password: |¶  ¤
env:¶- name: DB_PASSWORD¶  value: ¤
kind: Secret¶metadata:¶  name: db¶data:¶  user: YXBw¶  dsn: ¤
{"apiKey": "¤"}
{"name": "DB_PASSWORD", "value": "¤"}
\"client_secret\":\"¤\"
<password>¤</password>
<db:Password encrypted="false">¶  ¤¶</db:Password>
<password><![CDATA[¤]]></password>
<add key="ApiKey" value="¤" />
<key>Password</key>¶<string>¤</string>
variable "db_password" {¶  default = "¤"¶}
app.config['SECRET_KEY'] = '¤'
password: str = "¤"
password: Optional[str] = "¤"
const API_KEY: &str = "¤";
var dbPassword string = "¤"
password := "¤"
'password' => '¤',
secret = b"¤"
password = SecretStr("¤")
define('DB_PASSWORD', '¤');
dataSource.setPassword("¤");
process.env.JWT_SECRET || '¤'
auth: {user: 'ann', pass: '¤'}
CREATE USER app WITH PASSWORD '¤';
alter user app identified by "¤";
CREATE USER app IDENTIFIED WITH caching_sha2_password BY '¤';
CREATE LOGIN app WITH PASSWORD = '¤'
mysql -u root -p¤
mysql -u root -p'¤' shop
mysqldump -h db \¶  -p"¤" shop
sshpass -p ¤ ssh
sshpass -p '¤' ssh
curl -u ann:¤ host
curl --user "ann:a ¤" host
docker login -u ann -p ¤
echo '¤' | docker login --password-stdin
echo ¤ | sudo -S ls
redis-cli -h cache -a '¤'
127.0.0.1:6379> AUTH ¤
AUTH default ¤
db.example.com:5432:shop:app:¤
echo "10.0.0.7:*:*:app:¤" >> ~/.pgpass
sqlcmd -U sa -P "¤"
openssl pkcs12 -passin pass:¤
keytool -storepass ¤
deploy --password ¤
deploy --db-password='¤'
vercel deploy --token ¤
["deploy", "--api-key", "¤"]
aws configure set aws_secret_access_key ¤
gh secret set DEPLOY --body "¤"
machine example.com login ann password ¤
Authorization: Basic ¤
Bearer abc¤
-H 'X-Api-Key: ¤'
Cookie: theme=dark; sid=¤
https://blob.example.com/a?sv=1&sig=¤¤
hooks.slack.com/services/¤/¤/¤
the password is ¤.
The password for the staging database is `¤`
change the password to ¤
the api key is ¤¤¤
**Password:** ¤
| password | ¤ |
测试库的密码：¤
密码是¤，别提交
パスワードは¤です
비밀번호: ¤
Пароль от базы: ¤
Das Passwort lautet ¤
la contraseña es ¤
mot de passe : ¤
senha=¤
<entry key="db.password">¤</entry>
ENV['SECRET_TOKEN'] ||= '¤'
SET PASSWORD FOR 'app'@'%' = '¤';
CREATE USER scott IDENTIFIED BY ¤;
sqlplus scott/¤@db
ALTER USER app PASSWORD E'¤';
password:¶  ¤
password =¶    "¤"
password: !!str ¤
- value: ¤¶  name: DB_PASSWORD
<property value="¤" name="password"/>
password: str = Field(default="¤")
public string Password { get; set; } = "¤";
char password[32] = "¤";
{:password "¤"}
auth=("ann", "¤")
DriverManager.getConnection(url, "root", "¤")
postgres://app:a/¤@db/x
BASIC_AUTH=ann:¤
deploy --password $'¤'
sudo -S ls <<< '¤'
ssh-keygen -N '¤' -f key
mysqladmin -u root password '¤'
set -x API_TOKEN ¤
mật khẩu là ¤
Şifresi: ¤
ключ API: ¤
""".replace("¶", "\0")
    .strip()
    .splitlines()
)
FORMS = [form.replace("\0", "\n") for form in FORMS]
HARMLESS = r"""
never commit the password or the api key
The password is stored in the vault.
token = next(tokens)
password: str
password = user.password
login(user, password=password)
password = get_password2(user)
auth := &http.BasicAuth{Username: name}
API_KEY=$API_KEY
API_KEY=<your key>
API_KEY=your-key-here
token: ${{ secrets.GITHUB_TOKEN }}
mysql -u root -p"$DB_PASSWORD" shop
mysql -u root -p shop
docker login --password-stdin registry
pass the --password flag
secret = os.environ['SECRET']
ACCESS_TOKEN = "access_token"
"password": "Enter your password here"
["password", "username"]
TOKEN_URL=https://auth.example.com/oauth2
DB_PASSWORD_FILE=/run/secrets/db1
PRIVATE_KEY=~/.ssh/id_ed25519
secretName: tls-2024
token_type: "bearer"
PASSWORD_MIN_LENGTH=12
max_tokens=4096
REQUIRE_PASSWORD=always
existingSecret: postgres-credentials
'password' => 'required|min:8',
The token is base64-encoded
http://localhost:3000?email=ann@example.com
PASSWORD_HASHER=argon2id
TOKEN_ISSUER=auth.example.com
The secret is `rotated` monthly.
mkdir -p build/Out2024x
AUTH failed
hostname:port:database:username:password
localhost:5432:shop:app:$PGPASSWORD
main.c:1204:17:warning:unused1
December 2026:12:30:45:123
cache_key = "a81f09c3d2e47b65"
PWD=/home/ann/app2
--- PASS: TestLogin2 (0.01s)
https://example.com:8080/a@b
ssh://git@example.com:22/shop.git
task-management-for-large-teams-2
sk_buff_allocation_helper
7c0e52aa-91f3-4b1d-a2c7-5e8f1d3b9a60.jsonl
call_01XqMdpR7wK2vT9bLz4n
git show 3f786850e387550fdab836ed7e6dc881de23001b
It starts with `-----BEGIN RSA PRIVATE KEY-----` and ends with `-----END RSA PRIVATE KEY-----`. Rotate it.
""".strip().splitlines()


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_is_known_by_its_shape(token):
    before, hidden, after = redact(f"用 {token} here").split()
    assert (before, hidden.partition(":")[0], after) == ("用", "[redacted", "here")


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_is_known_by_what_stands_around_it(form):
    redacted = redact(f"before\n{form.replace('¤', PASSWORD)}\nafter")
    assert PASSWORD not in redacted
    assert (redacted[:7], redacted[-6:]) == ("before\n", "\nafter")
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    "form",
    [
        "POSTGRES_PASSWORD: ¤",
        "  password: ¤",
        "JWT_SECRET=¤",
        "--password '¤ and more'",
        'password = "a\\"¤"',
        "mysql -p¤",
    ],
)
def test_a_password_of_letters_alone_is_hidden_where_it_cannot_be_code(form):
    assert "swordfish" not in redact(form.replace("¤", "swordfish"))


@pytest.mark.parametrize("text", HARMLESS)
def test_code_settings_and_talk_about_secrets_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "form",
    [
        "INSERT INTO users (name, password) VALUES ('ann', '¤');", 'smtp.login("ann", "¤")', "пароль от базы ¤",
        "anytool -u ann -p '¤'", "DB_PASSWORD_ACME=¤",
    ],
)  # fmt: skip
def test_an_obvious_password_is_hidden_near_any_sign_of_one(form):
    assert redact(form.replace("¤", "Wd4kRp81yyUb")) == form.replace("¤", "[redacted:password]")


def test_only_the_value_goes():
    assert redact(f"f(password={PASSWORD}), ?token={PASSWORD}&page=2") == (
        "f(password=[redacted:password]), ?token=[redacted:token]&page=2"
    )


def test_a_tools_argument_is_known_by_its_name_or_by_the_field_that_it_fills():
    assert argument_values({"host": "db", "password": "swordfish", "port": 5432}) == ["db", "[redacted:password]"]
    assert argument_values({"element": "Password", "text": PASSWORD}) == ["Password", "[redacted:password]"]
    assert argument_values({"element": "Password input field", "text": PASSWORD})[1] == "[redacted:password]"
    assert argument_values({"Authorization": f"Bearer {PASSWORD}"}) == ["[redacted:token]"]
    assert argument_values({"key": "Enter", "pattern": "token", "text": "hello"}) == ["Enter", "token", "hello"]


KEY = ["-----BEGIN RSA PRIVATE KEY-----", *[BODY] * 60, "Zx9Q==", "-----END RSA PRIVATE KEY-----"]


@pytest.mark.parametrize("lines", [slice(None), slice(1, None), slice(None, -1)], ids=["whole", "tail", "head"])
def test_a_private_key_goes_even_when_only_part_of_it_was_printed(lines):
    assert redact_and_cap("\n".join(KEY[lines]), 300) == "[redacted:private-key]"


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", " ", "\n+", "\n    12\t", '\\n" +\n  "', "\nid_rsa:7:"])
def test_a_private_key_goes_however_its_lines_are_joined_and_what_follows_stays(joint):
    assert redact(f"key: {joint.join(KEY)} Rotate it.") == "key: [redacted:private-key] Rotate it."


def test_line_numbers_can_be_kept():
    assert redact("\n".join([*KEY, "last"]), keep_lines=True).split("\n").index("last") == len(KEY)


@given(st.sampled_from(FORMS), st.text(string.ascii_letters + string.digits, min_size=8, max_size=60), st.text())
def test_any_secret_is_hidden_after_any_text(form, secret, before):
    secret = f"q7R2x{secret}"
    assert secret not in redact(f"{before}\n\n{form.replace('¤', secret)}\n")


@given(
    st.lists(st.sampled_from([*FORMS, *HARMLESS, *KEY[:2], *"\"'`\\\n =:\ud800"]) | st.text(max_size=5), max_size=12)
)
def test_any_text_can_be_redacted_and_keeps_its_lines(pieces):
    text = "".join(pieces).replace("¤", PASSWORD)
    assert redact(text, keep_lines=True).count("\n") == text.count("\n")


def test_no_repeated_fragment_makes_redaction_quadratic():
    pieces = [
        "token=", "token=a(", 'password="', "password: ", "secret", "key=1", "mysql ", "curl -u ", "://a:", "a.",
        "-----BEGIN PRIVATE KEY-----", "A" * 16 + "\n", "eyJ", "sk-", "<password>", "echo a|", "password for a ",
        "kind: Secret\ndata:\n ", "token=$", "Cookie: ", "login", "login A1", "pass 1", "\\\"token\\\":\\\"",
        "value: a ", "auth(a,", "sudo -S ", "password:\n 1", "auth=a:",
    ]  # fmt: skip
    assert finishes(f"""
from memtui.sources.redaction import redact
for each in {fragments(pieces, 15)!r}:
    redact(each * (200_000 // len(each)))
""")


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


def test_a_tools_password_argument_never_reaches_the_disk(world, shop):
    world.claude(shop).user("connect").tool("mcp__db__connect", {"host": "quillfeather", "password": PASSWORD})
    Reading(world)
    assert (world.stored("quillfeather"), world.stored(PASSWORD)) == (True, False)
