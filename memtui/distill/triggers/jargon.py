"""What programmers' words mean in tool calls: the knowledge from which triggers are suggested.

Keys are regular expressions over a rule's words. Values are in a trigger's own form.
"""

_NODE = "npm|pnpm|yarn|bun"
_TASKS = f"make|just|task|rake|{_NODE}"

# Programs that are recognised without backticks, with the subcommands that may follow.
_SUBCOMMANDS = {
    "git": "add am apply bisect blame branch checkout cherry-pick clean clone commit config fetch filter-branch gc "
    "lfs merge mv pull push rebase reset restore revert rm stash submodule switch tag worktree drop pop clear",
    "gh glab": "pr mr issue release repo workflow run api create merge close delete edit",
    "npm pnpm yarn bun deno": "install i ci add remove uninstall update upgrade run test build publish audit fix link "
    "version start dev lint exec",
    "pip pip3 pipx uv poetry pipenv pdm conda mamba": "install uninstall add remove sync lock run update freeze pip",
    "cargo": "add build check clean clippy fmt install nextest publish run test update bench fix",
    "docker docker-compose podman": "build run exec push pull compose up down system volume image prune rm rmi restart",
    "kubectl helm oc": "apply create delete edit exec patch scale drain rollout restart install upgrade uninstall",
    "terraform tofu terragrunt pulumi cdk": "init plan apply destroy import state rm fmt up deploy taint",
    "apt apt-get brew dnf yum gem composer dotnet flutter": "install update upgrade remove add require test build pub",
    "alembic prisma flyway rails supabase dbt diesel sqlx": "upgrade downgrade revision migrate db push reset dev "
    "deploy generate run",
    "mvn gradle gradlew mvnw bazel": "clean install package build test deploy verify publish",
    "systemctl": "start stop restart reload enable disable",
    "vercel netlify fly flyctl wrangler firebase heroku": "deploy publish",
    "ruff biome": "check format",
    "aws gcloud az": "s3 ec2 iam rds rm sync cp",
    "npx bunx pytest unittest jest vitest mocha rspec phpunit tox mypy pyright eslint prettier flake8 isort pylint tsc "
    "gofmt gofumpt rubocop psql mysql sqlite3 mongosh redis-cli curl wget ssh scp rsync rm chmod chown pkill killall "
    "grep rg sed awk sudo python3 ansible-playbook xcodebuild cmake twine virtualenv ts-node tsx nvm": "",
}
# These are also English, or name a language: they are programs only with a subcommand, or in backticks.
_ALSO_WORDS = {
    "go": "get build test run vet fmt generate install mod tidy",
    "make": "test tests lint build clean check fmt format deploy install release migrate all dev ci docs generate",
    "just": "lint fmt ci",
    "task": "",
    "bundle": "install exec update",
    "black find cat kill python node mix swift": "",
}
PROGRAMS = {name: set(words.split()) for names, words in (_SUBCOMMANDS | _ALSO_WORDS).items() for name in names.split()}
ALSO_WORDS = frozenset(" ".join(_ALSO_WORDS).split())

# To choose one of a group is to rule out the others.
RIVALS = (
    ("npm", "pnpm", "yarn", "bun"),
    ("pip", "uv", "poetry", "pipenv", "pdm", "conda"),
    ("jest", "vitest", "mocha"),
    ("pytest", "unittest"),
    ("docker", "podman"),
    ("terraform", "tofu"),
    ("mvn", "gradle"),
)
SUCCESSORS = {
    "rg": "grep",
    "fd": "find",
    "ruff": "black|flake8|isort",
    "biome": "eslint|prettier",
    "gofumpt": "gofmt",
    "git mv": "mv",
    "docker compose": "docker-compose",
    "python3": "python",
    "trash": "rm",
    "cargo nextest": "cargo test",
}

# Other ways to type the same thing.
SPELLINGS = {
    "--force": "--force|-f", "-f": "--force|-f", "-rf": "-rf|-Rf", "--all": "--all|-A|-a", "-A": "-A|--all",
    "-g": "-g|--global", "--global": "-g|--global", "install": "install|i|add", "i": "install|i|add",
    "main": "main|*:main|*/main", "master": "master|*:master|*/master", "-9": "-9|-KILL", "-v": "-v|--volumes",
    "--no-verify": "--no-verify|-n",
}  # fmt: skip

WHOLE_SPELLINGS = {
    "pip": "pip install|uninstall", "pip3": "pip install|uninstall", "git add .": "git add .|-A|--all",
    "git add -A": "git add .|-A|--all",
}  # fmt: skip
TAKES_FILES = ("rm", "chmod", "chown", "sed", "cat", "curl", "wget", "ssh", "scp")

WRAPPER_FILES = {"./gradlew": "gradlew|gradlew.bat|gradle/wrapper/", "./mvnw": "mvnw|mvnw.cmd|.mvn/wrapper/"}
# What a rule may ask for first in words ("run the linter before committing"), as any one word of a command.
CHORES = {
    r"tests?|test suite|specs": "test|test:*|pytest|jest|vitest|rspec|tox",
    r"lint\w*": "lint|lint:*|ruff|eslint|golangci-lint|clippy",
    r"format\w*": "fmt|format|prettier|gofmt|black",
    r"type[- ]?check\w*": "typecheck|type-check|tsc|mypy|pyright",
    r"build": "build",
}

INSTALLERS = f"{_NODE}|pip|uv|poetry|cargo|gem"
# Libraries that projects often rule out. Any other is recognised only in backticks.
LIBRARIES = frozenset(
    "lodash underscore luxon dayjs date-fns httpx aiohttp moment moment.js axios jquery redux enzyme "
    "styled-components bootstrap requests pandas urllib urllib3 argparse pytz pickle sqlalchemy anyhow openssl".split()
)

_TESTS = (
    f"run pytest|jest|vitest|mocha|rspec|phpunit|tox|unittest; run go|cargo|dotnet|mvn|gradle*|mix|{_TASKS} test|test:*"
)
_INSTALLS = (
    f"run {_NODE}|uv|poetry|cargo|bundle add; run npm|pnpm|bun install|i NAME; run pip|gem install unless -r|-e;"
    " run go get; run composer require"
)
_MIGRATES = (
    "run * migrate|*:migrate|migrate:*|migrate-*|*-migrate|*migrate.*|migration:run; run alembic upgrade|downgrade;"
    " run prisma|supabase db push"
)
_DEPLOYS = (
    "run * deploy|deploy:*|deploy-*|*deploy*.sh; run kubectl|terraform apply; run helm upgrade|install;"
    " run vercel --prod"
)
# The more particular come first, and take their words away from the rest.
ACTIVITIES = {
    r"force[- ]?push\w*|push\w* with force": "run git push --force|-f|--force-with-lease|+*",
    r"(?:skip|bypass|disabl)\w* (?:the |any )?(?:\S+ )?hooks?": "run git commit|push --no-verify|-n",
    r"rewrit\w+ (?:\w+ )?history": "run git rebase|filter-branch; run git commit --amend; run git push --force|-f",
    r"amend\w*(?: (?!or)\w+){0,3} commits?|amend\w*": "run git commit --amend",
    r"rebas(?:e|es|ing)(?: (?:\w+ )?commits)?": "run git rebase",
    r"hard[- ]reset\w*": "run git reset --hard",
    r"merge commits?": "run git merge unless --ff-only; run git pull unless --rebase|--ff-only",
    r"(?:squash[- ])?merg\w+(?: \w+){0,2} (?:prs?|pull requests?)": "run gh pr merge",
    r"prs?|pull requests?|merge requests?": "run gh|glab pr|mr create",
    r"delet\w+(?: \w+){0,2} branch\w*": "run git branch -d|-D|--delete; run git push --delete",
    r"branch nam\w+|nam\w+(?: \w+)? branch\w*|(?:creat|start)\w+(?: \w+){0,2} branch\w*|new branch\w*|^branches": (
        "run git checkout -b; run git switch -c|--create"
    ),
    r"commit\w*(?: \w+){0,2} (?:to|on) (?=main|master)\w+": "run git commit; run git push",
    r"(?:discard|revert|throw|wip)\w*(?: \w+){0,2} (?:uncommitted|local|my) (?:changes|work)": (
        "run git checkout --|.; run git restore unless --staged; run git reset --hard; run git clean -f"
    ),
    r"install\w*(?: \w+){0,2} globally|global installs?": f"run {_NODE} -g|--global|global; run brew|apt* install",
    r"(?:delet|remov|prun|wip)\w*(?: \w+){0,2} volumes?": "run docker volume rm|prune; run docker compose down -v",
    r"restart\w*(?!(?: \w+){0,2} dev)": "run systemctl|service|docker|kubectl|pm2 restart",
    r"(?:raw|manual|ad hoc) sql": 'run psql|mysql|sqlite3 "*alter table*|*create table*|*drop table*"',
    r"anything (?:against|on|in) prod\w*": "run * *prod*",
    r"(?:whole|full|entire) (?:test )?suite|all (?:of )?the tests": (
        f"run pytest|jest|vitest|rspec unless */*|*.*|-k|-t; run go test ./...; run cargo|{_TASKS} test unless */*|*.*"
    ),
    r"kill\w*(?: \w+){0,2} by name": "run pkill|killall",
    r"(?:updat|regenerat)\w+(?: \w+)? snapshots?": "run jest|vitest|npm|pnpm|yarn -u|--update*; edit *.snap",
    r"prod(?:uction)? (?:s3 )?buckets?": "run aws|gsutil|gcloud|rclone *prod*",
    r"prod(?:uction)? (?:cluster|namespace)": "run kubectl|helm *prod*",
    r"(?<!pre-)commit(?:s|ting|ted)?(?! sha| hash)|co-authored-by": "run git commit",
    r"push(?:es|ing)?(?! notif)": "run git push",
    r"merg(?:e|es|ing)": "run git merge; run gh pr merge",
    r"stash(?:ing)?": "run git stash unless list|show",
    r"tagging|^tag|(?:create|push)\w* tags|tag (?:a|the) (?:release|version)": "run git tag unless -l|--list",
    r"deploy(?:s|ing|ed|ments?)?": _DEPLOYS,
    r"publish(?:ing|ed)?|releas(?:es|ing)|(?:a|each|every|any) release": (
        f"run {_NODE}|cargo|uv|poetry publish; run twine upload; run gh release create; run {_TASKS} release;"
        " run git tag unless -l|--list"
    ),
    r"(?:run|apply)\w*(?: \w+){0,3} migrations?|migrations? (?:\w+ ){0,3}(?:run|applied)|migrat(?:e|ing)": _MIGRATES,
    r"(?:add|install|introduc|pull)\w*(?: [\w-]+){0,3} (?:dependenc\w+|deps?|packages?|librar\w+|crates?|gems?)"
    r"|new (?:\w+ )?(?:dependenc\w+|deps|packages|librar\w+)": _INSTALLS,
    r"(?:run\w*(?: \w+){0,2} )?(?:e2e|end-to-end|browser) (?:tests?|suite)": "run playwright|cypress; run * *e2e*",
    r"(?:run\w*(?: \w+){0,2} )?integration (?:tests?|suite)": "run * *integration*",
    r"run\w*(?: \w+){0,3} (?:tests?|specs|suite)|tests (?:\w+ ){0,2}run|testing": _TESTS,
    r"(?:start|run|launch|restart)\w*(?: \w+){0,2} dev(?:elopment)? server": (
        f"run {_TASKS} dev|start|serve; run * runserver; run next dev"
    ),
    r"drop\w*(?: \w+){0,2} (?:tables?|databases?|db)": 'run * "*drop table*|*drop database*|db:drop"; run dropdb',
    r"(?:reset|wip)\w*(?: \w+){0,2} (?:database|db)": "run * db:reset|*reset-db*|*db-reset*; run * migrate reset",
    r"prod(?:uction)? (?:database|db)": "run psql|mysql|mongosh|redis-cli|pg_dump|pg_restore *prod*",
    r"run\w*(?: \w+){0,2} formatters?|reformat\w*": (
        f"run prettier|black|gofmt; run ruff|biome|cargo|go|{_TASKS} format|fmt"
    ),
    r"(?:upgrad|updat|bump)\w+(?: \w+){0,2} (?:dependenc\w+|deps|packages)": (
        f"run {_NODE}|cargo|poetry|bundle update|upgrade; run pip|uv|go -U|-u|--upgrade"
    ),
    r"images? (?:\w+ ){0,2}built|build\w*(?: \w+){0,2} images?": "run docker|podman build",
    r"building|(?:run|every|each)\w*(?: \w+)? builds?": f"run go|cargo|docker|dotnet|gradle*|{_TASKS} build",
}
# What these nouns mean where no verb says that a file is edited.
TOPICS = {r"migrations?": _MIGRATES, r"tests?|test suite": _TESTS, r"dependenc\w+|packages|deps": _INSTALLS}

TEST_FILES = "test/|tests/|__tests__/|test_*|*_test.*|*.test.*|*.spec.*"
FILES = {
    r"lock ?files?": "*.lock|*-lock.json|*-lock.yaml|go.sum",
    r"migrations?": "migrations/|migrate/|alembic/versions/",
    r"ci (?:config\w*|workflows?|pipelines?)|github actions?|workflows?": ".github/workflows/|.gitlab-ci.yml",
    r"generated (?:\w+ )?(?:files?|code)": "generated/|gen/|__generated__/|*.gen.*|*.generated.*|*_pb2.py|*.pb.go",
    r"(?:proto(?:buf)?|grpc) stubs": "*_pb2*|*.pb.*|*_pb.*",
    r"(?:es)?lint(?:er)? (?:config\w*|rules|settings)": ".eslintrc*|eslint.config.*|*ruff.toml|.flake8|.golangci.*",
    r"endpoints?|routes?|handlers?|controllers?": "routes/|api/|handlers/|controllers/|endpoints/|routes.*|views.py",
    r"(?:react|ui|vue|new) components?|^components": "*.tsx|*.jsx|*.vue|*.svelte",
    r"(?:database|db|django|orm|a) models?|(?:database|db) schema": "models/|models.*|schema.*",
    r"terraform": "*.tf",
    r"helm charts?|(?:kubernetes|k8s) manifests?": "charts/|helm/|k8s/|manifests/",
    r"translations|locale files": "locales/|i18n/|translations/|*.po",
    r"fixtures": "fixtures/|testdata/",
    r"stylesheets?|(?:custom|plain|raw) css": "*.css|*.scss",
    r"(?:plain|vanilla) javascript": "*.js|*.jsx",
    r"vendored \w+": "vendor/|third_party/",
    r"(?<!update )snapshots?(?: files)?": "__snapshots__/|*.snap",
    r"changelog": "CHANGELOG*",
    r"readmes?": "README*",
    r"env files?": ".env|.env.*",
    r"(?:markdown|documentation|summary) (?:files?|docs)": "*.md",
    r"dockerfiles?": "Dockerfile*",
    r"notebooks?": "*.ipynb",
    r"proto(?:buf)? (?:files?|definitions?)|protos": "*.proto",
    r"tests?(?: files?)?": TEST_FILES,
}  # fmt: skip
LANGUAGES = {
    r"typescript|ts": "*.ts|*.tsx", r"javascript|js": "*.js|*.jsx|*.mjs", r"python": "*.py", r"rust": "*.rs",
    r"go (?:code|files?)": "*.go", r"java": "*.java", r"ruby": "*.rb", r"css": "*.css|*.scss", r"sql": "*.sql",
    r"(?:shell|bash) scripts?": "*.sh", r"components?": "*.tsx|*.jsx|*.vue|*.svelte",
}  # fmt: skip
SOURCE = "*.py|*.ts|*.tsx|*.js|*.jsx|*.go|*.rs|*.java|*.kt|*.rb|*.php|*.c|*.cpp|*.cs|*.swift"
CODE = {
    r"print (?:statements?|calls?|debugging)|print(?= for)": "print(",
    r"use var|^var$": "var",
    r"eval": "eval(",
    r"^print$": "print(",
    r"skip\w*(?: \w+){0,2} tests?": ".skip|xit(|t.Skip(|#[ignore]",
    r"ignore comments?|type[- ]ignores?|ts-ignore|silenc\w+ (?:\w+ )?type \w+": "type: ignore|@ts-ignore|@ts-nocheck",
    r"eslint-disable|noqa|(?:disabl|suppress|silenc)\w+ (?:\w+ )?(?:es)?lint\w*": "eslint-disable|noqa|nolint",
    r"to-?dos?": "TODO",
    r"hard-?cod\w+(?: \w+){0,2} (?:keys?|secrets?|passwords?|tokens?)": '*KEY = "|*SECRET = "|*TOKEN = "|password = "',
    r"bare excepts?": "except:",
    r"default exports?": "export default",
    r"any types?|type any|`any`": ": any|as any|<any>",
    r"inline styles?": "style={{",
    r"wildcard imports?|star imports?": "import *",
    r"(?<![`.])unwrap(?![`(])": ".unwrap(",
}
