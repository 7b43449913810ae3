"""Secrets are masked, and masking never hides a change."""

import pytest
from hypothesis import given, strategies as st

from palace_core.secrets import mask

LONG = "wJa1/" * 8


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'URL = "redis://:«pass»@host"'),
        ("a.py", 'URL = "amqp://app:«pw1»@${HOST}/"'),
        ("a.tf", f'aws_secret_key    = "«{LONG}»"'),
        ("a.tfvars", 'db_password = "«correct horse battery»"'),
        ("a.yml", "  POSTGRES_PASSWORD: «listmonk»  # for now"),
        ("a.yml", "  POSTGRES_PASSWORD: &db-password «listmonk»\r\n"),
        ("a.yml", "  password: !!str &pw '«$ecret 9!»'"),
        ("a.yml", "  - POSTGRES_PASSWORD=«swordfish»"),
        ("a.yml", '  - "DB_PASS=«swordfish»"'),
        ("a.yml", "  DB_PASSWORD: ${DB_PASSWORD:-«swordfish»}"),
        ("a.yml", "- name: DB_PASSWORD\n  value: «swordfish»\n- name: PORT"),
        ("a.yml", "password: |\n  «first1»\n  «second2»\nuser: app"),
        ("a.json", '{"clientSecret": "«Tr0ub4dor»", "apiKey": "«0123456789abcdef01»"}'),
        ("a.properties", "spring.datasource.password = «swordfish»"),
        ("a.xml", "<password>«swordfish»</password>"),
        ("Dockerfile", "ENV ADMIN_PASSWORD=«swordfish» PORT=80"),
        ("a.py", "SECRET_KEY: str = '«django-insecure-#a!b»'"),
        ("a.py", "os.environ['DB_PASSWORD'] = '«swordfish»'"),
        ("a.go", 'password := "«hunter2»"'),
        ("a.php", "'password' => '«hunter2»',"),
        ("a.js", "headers = {Authorization: 'Bearer «a1b2c3d4e5f6a7b8c9d0e1»'}"),
        ("", "Staging has POSTGRES_PASSWORD=«swordfish» and İ, so use it"),
        ("", "Log in with password: «hunter2»."),
        # Typed declarations
        ("a.rs", 'const DB_PASSWORD: &str = "«swordfish»";'),
        ("a.rs", 'static SECRET: &\'static [u8; 9] = b"«swordfish»";'),
        ("a.rs", 'let password = String::from("«swordfish»"); let secret = r#"«a"b1»"#;'),
        ("a.go", 'var password string = "«Swordfish»"\nvar jwtSecret = []byte("«swordfish»")'),
        ("a.c", 'char password[] = "«swordfish»";\n#define WIFI_PASSWORD "«open sesame»"'),
        ("a.cpp", 'std::string password{"«hunter2»"}; auto secret = R"x(«hunter3»)x";'),
        ("a.cs", 'public string Password { get; set; } = @"«hunter2»";'),
        ("a.py", 'def f(password: Optional[str] = "«hunter2»", user="a1"): ...'),
        ("a.kt", 'val dbPassword: String? = "«correct horse»"'),
        ("a.ts", "private readonly apiKey: string | undefined = '«0123456789abcdef01»';"),
        ("a.vb", 'Dim password As String = "«hunter2»"'),
        ("a.r", 'db_password <- "«hunter2»"'),
        ("a.ex", '  @db_password "«hunter2»"'),
        ("a.gradle", '    storePassword "«hunter2»"'),
        ("a.sql", "CREATE USER app WITH PASSWORD '«hunter2»';"),
        ("Makefile", "DB_PASSWORD ?= «swordfish»"),
        ("a.c", 'char password[MOST + 1] = "«swordfish»";'),
        ("a.py", 'password: Annotated[str, Field(min_length=3)] = "«swordfish»"'),
        # Values deeper in an expression or a sentence
        ("a.rs", 'static DB_PASSWORD: Lazy<String> = Lazy::new(|| "«hunter2»".into());'),
        ("a.go", 'password, user := "«swordfish»", "app"\nc := C{Password: aws.String("«swordfish»")}'),
        ("a.py", 'PASSWORD = os.getenv("PW", "«swordfish»")\nPASSWORD_ADMIN = "«hunter2»"'),
        ("a.ts", 'const password = env.PW ?? "«swordfish»", id = "a1b2c3d4";'),
        ("a.ts", 'const password = live ? "«hunter2»" : digest(row["salt01"], "sha256");'),
        ("a.kt", 'mapOf("password" to "«hunter2»", "user" to "admin01")'),
        ("a.json", '{"db": "Server=x; Pwd = «swordfish»; Port=1"}'),
        ("a.sql", "CREATE USER app IDENTIFIED BY '«swordfish»';"),
        ("", 'The password for staging is «hunter2». The admin password is "«swordfish»", or is reset.'),
        # Values on other lines, in brackets, and in other quotes
        ("a.java", 'String password =\n    "«swordfish»";\nString secret\n    = "«hunter2»";'),
        ("a.json", '{\n  "password":\n    "«swordfish»"\n}'),
        ("a.py", 'PASSWORD = (  # in two\n    "«sword»"\n    "«fish»"\n)\nUSER = "app"'),
        ("a.py", 'PASSWORD = \\\r\n    "«swordfish»"\r\n'),
        ("a.py", 'API_KEYS = ["«0123456789abcdef01»",\n    "«0123456789abcdef02»"]'),
        ("a.py", 'SECRET = """\n    «first line»\n    «second»\n"""\nx = "y"'),
        ("a.tsx", '<Login password={"«hunter2»"} secret={`«hunter3»`} />'),
        ("a.go", "const password = `«swordfish»`"),
        ("a.js", 'const password = "«hunter»" + year +\n  "«2»";'),
        ("a.php", "$password = <<<'EOT'\n«swordfish»\nEOT;\n$user = 'app';"),
        ("a.rb", "SECRET = <<~TEXT.strip\n  «swordfish»\nTEXT\nputs 1"),
        ("a.tf", "password = <<-EOT\n  «swordfish»\n  EOT\n"),
        ("a.yml", "password: >-  # folded\n  «swordfish»\nuser: app"),
        ("a.yml", "password:\n  «swordfish»\nsecret:\n  '«swordfish»'\nuser: app"),
        ("a.md", "The password: `«hunter2»`"),
        # Arguments, defaults and attributes
        ("a.php", "define('DB_PASSWORD', '«swordfish»');"),
        ("a.py", 'os.environ.get("DB_PASSWORD", "«swordfish»")'),
        ("a.js", "const x = process.env.JWT_SECRET || '«swordfish»'; y = {pass: '«hunter2»'}"),
        ("a.java", 'source.setPassword("«swordfish»"); builder.password("«hunter2»");'),
        ("a.config", '<add key="DbPassword" value="«swordfish»" /><user password="«hunter2»"/>'),
        ("a.xml", '<property name="password">«hunter2»</property><password>\n  «swordfish»\n</password>'),
        ("a.plist", "<key>Password</key>\n<string>«swordfish»</string>"),
        ("a.json", '{"name": "DB_PASSWORD", "value": "«swordfish»"}'),
        ("a.tf", 'variable "db_password" {\n  type = string\n  default = "«swordfish»"\n}'),
        ("Dockerfile", "ENV DB_PASSWORD «swordfish»\nRUN login --password «hunter2»\n"),
        # Calls whose first argument is the name
        ("a.c", 'strcpy(password, "«swordfish»"); strncpy((char *)cfg->wifi.password, "«open1»", 32);'),
        ("a.c", 'wcscpy_s(password, _countof(password), L"«swordfish»");'),
        ("a.c", 'strlcpy(api_key,\n    "«a1b2c3d4»", 9); if (!strcmp(password, "«swordfish»")) {}'),
        ("a.c", 'snprintf(secret, sizeof(secret), "%s", "«swordfish»"); sprintf(passwd, "«swordfish»");'),
        ("a.cpp", 'password.assign("«swordfish»"); lstrcpy(password, TEXT("«swordfish»"));'),
        ("a.go", 'copy(password[:], "«swordfish»")'),
        ("a.java", 'props.put(Keys.PASSWORD, "«swordfish»"); fill(password, 0, "«hunter2»");'),
        ("CMakeLists.txt", 'set(DB_PASSWORD "«swordfish»")'),
        # Literals with delimiters of the writer's choice
        ("a.rb", "PASSWORDS = %w[«hunter2» «swordfish»]\nSECRET = %W(\n  «one»\n  «two»\n)"),
        ("a.rb", "password = %q(«sw(or)dfish»); secret = %Q|«swordfish»|; db_password = %(«swordfish»)"),
        ("a.rb", "login(password: %q<«sword]fish»>); ENV.fetch('DB_PASSWORD', %q!«swordfish»!)"),
        ("a.rb", "password = %w[«sword» «fish»].join"),
        ("a.exs", "password: ~s(«swordfish»), secret: ~S/«swordfish»/"),
        ("a.pl", "my $password = q{«swordfish»}; my $secret = qq(«swordfish»);"),
        ("a.py", 'password = "«hunter2»" %(suffix)'),
        # Short tokens
        ("a.py", 'token = "«a1b2c3»"; API_KEY = "«swordfish»"; access_token = "«123456»"'),
        ("a.yml", "token: «tok_12ab34»\napiKey: «abc-123-def»\nbot_token: «1234:AbCd»"),
        ("a.json", '{"authToken": "«xKfQzPlm»"}'),
        ("", "Call it with API_TOKEN=«a1b2c3d4» set"),
        # Connection strings
        ("a.cs", 'Open("Server=db;Password={«swordfish»};Encrypt=true");'),
        ("a.py", 'connect("DRIVER={ODBC};UID=sa;PWD={«a;b }}c»}")\nx = ("UID=sa;"\n  "PWD={«p@ss»};")'),
        ("a.py", 'connect(f"Server={host};Pwd={{«swordfish»}};")'),
        ("odbc.ini", "dsn=Server=db;Pwd={«sword;fish»}\r\n"),
        ("a.json", '{"db": "Server=db;Pwd=\\"«sword;fish»\\";"}'),
        ("a.cs", 'Open(@"Server=db;Pwd=""«sword;fish»"";");'),
        ("a.cs", 'Open("Server=db;User Id=sa;Password=«Swordfish»;Encrypt=true");'),
        ("a.json", '{"Main": "Server=db; Pwd=«hunter2»"}'),
        ("a.java", 'url = "jdbc:mysql://db/shop?user=app&password=«swordfish»&ssl=1";'),
        ("a.go", 'Open("host=db password=«swordfish» port=1"); Open("app:«swordfish»@tcp(db)/shop")'),
        ("", "Connect with Server=db;Password=«Swordfish»;"),
        # Environment files
        (".env-prod", '# Live\nexport DSN=«a b»  # why\nEMPTY=\n#OLD=«x»\nCERT="«one»\n«two»"\n'),
        ("app/.dev.vars", "STRIPE=«swordfish»\r\nURL=redis://:«pass»@host\r\n"),
        ("env.production", "SALT='«swordfish»'"),
        (".env-example", "PORT=80\nDB_PASSWORD=«swordfish»"),
    ],
)
def test_a_secret_is_masked(path, text):
    plain = text.replace("«", "").replace("»", "")
    masked = "[masked]".join(part.partition("«")[0] for part in text.split("»"))
    assert mask(plain, path) == mask(masked, path) == masked


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "const secretKey = oauth2ClientCredentialsFromEnvironment;"),
        ("a.ts", "login({ password: hashed2, token: 'identifier' }); if (password == 'x1') {}"),
        ("a.py", 'def f(password: str, key="a1b2c3d4e5f6a7b8c9"):\n    PASSWORD = "password"'),
        ("a.json", '{"users.password": "Password", "badPassword": "Wrong password"}'),
        ("a.yml", "a_password: *db-password\nb_password: ${DB}\nsecret: true\npassword:\n  type: string"),
        ("a.yml", "token: ${{ secrets.TOKEN2 }}\nPASSWORD_FILE: /run/secrets/db\npassword: $DB_PASSWORD"),
        ("", "SECRET_KEY: must be set before the password: argon2 hashes it"),
        ("a.py", 'def f(password: str, name="user1"): ...\nclass Password:\n    """Argon2."""'),
        (
            "a.py",
            'password = getpass("Key1:")\nfields = ("password", "password2")',
        ),
        ("a.py", 'if not password:\n    "x1"\nlog("bad password " + a + "x1")\nlog(f"password={password};")'),
        ("a.php", "'password' => ['required', 'min:8'], 'secret' => ['type' => 'v2'],"),
        ("a.ts", "x = { password: { type: 'sha256' }, secret: `${a}1` }"),
        ("a.go", 'const ErrBadPassword = "wrong password"\nPassword string `json:"password1"`'),
        ("a.yml", "secrets: inherit\npassword:\n  minLength: 8\nuser: app"),
        ("a.md", "Set `password:` and `user2`."),
        ("a.c", 'strcpy(password, getenv("PW")); sprintf(password, "%d-x", n); fprintf(passwd, "root");'),
        ("a.js", "Buffer.from(secret, 'base64'); get(password, 'length'); strcmp(token, 'while')"),
        ("a.cs", '$"Server={host};Password={chosen};"; Format("Server={0};Password={1};", a, b)'),
        ("a.py", '"Server={s};Pwd={cfg.value};".format(); x = "Server=x;Pwd={your_password};"'),
        ("a.yml", "dsn: Server=db;Pwd={{ chosen }};\nold: Server=db;Pwd={{chosen}};"),
        ("a.py", 'dsn = f"""\nServer={host};Pwd={chosen};"""'),
        ("a.tsx", "<Login user={user} password={chosen} />"),
        ("a.py", 'run("SET password = %(chosen)s"); password = q["chosen"]; secret = q(chosen)'),
        ("a.c", 'log("token=0x%08x"); sscanf(secret, "V1:%d", &n);'),
        ("a.sh", 'count "grep token:"\nCLIENTS=100\necho "done"'),
        ("a.py", 'styles = {Token: "#000080"}; token = "sha256"; tokens = ["1", "2", "3", "a", "b", "c"]'),
        ("a.rb", "attributes = { password: %w[required string], secret: %i[presence] }"),
        ("a.py", 'token = "INT64"; end_token = "uint32"; API_KEY = "X-Api-Key"; access_token = "Bearer"'),
        ("de.json", '{"accessToken": "Zugangstoken", "apiKey": "Clé", "authToken": "userName"}'),
    ],
)
def test_names_labels_and_references_are_left_alone(path, text):
    assert mask(text, path) == text


def test_no_part_is_left_of_a_value_that_two_rules_read_differently():
    assert mask('"Server=db;Password={hunter2;fish};"', "a.cs") == '"Server=db;Password=[masked]};"'


@pytest.mark.parametrize(
    ("path", "text", "anchor"),
    [
        ("db.py", 'def connect():\n    return open_db(password="hunter2")\n', "db.py::connect"),
        ("db.py", 'def connect():\n    a = 1\n    return open_db("x://u:hunter2@h")\n', "db.py:2-3"),
        ("up.yml", "db:\n  image: postgres\n  POSTGRES_PASSWORD: hunter2\n", "up.yml:1"),
    ],
)
def test_a_change_of_a_masked_value_is_a_drift(shop, path, text, anchor):
    palace = shop.write({path: text}).commit().open()
    note = palace.learn("Rotate it monthly", anchors=[anchor])
    palace.learnings.share(note.id)
    shop.write({path: f"# moved down\n{text}"}).commit()
    assert palace.learnings.get(note.id).verdict == "fresh"
    shop.edit(path, "hunter2", "hunter3").commit("Rotate")
    drifted = palace.learnings.get(note.id)
    [found] = drifted.anchors
    assert (drifted.verdict, drifted.minor, found.change) == ("drifted", False, "a masked value changed")
    assert [commit.subject for commit in found.commits] == ["Rotate"]
    assert [one.id for one in palace.review("HEAD~1..HEAD").learnings] == [note.id]
    assert palace.learnings.confirm(note.id).verdict == "fresh"
    assert "hunter" not in repr(drifted) + shop.read(f".palace/learnings/{note.id}.jsonc")


def test_a_version_that_was_stored_unmasked_stays_fresh_until_its_value_changes(shop):
    lines = ["def connect():", '    return open_db(password="hunter2")']
    anchor = {"path": "db.py", "symbol": "connect", "versions": [{"text": lines}]}
    shop.write(
        {"db.py": "\n".join(lines), ".palace/learnings/old.jsonc": {"content": "x", "anchors": [anchor]}}
    )
    palace = shop.open()
    assert palace.learnings.get("old").verdict == "fresh"
    shop.edit("db.py", "hunter2", "hunter3")
    assert palace.learnings.get("old").verdict == "drifted"
    assert "hunter" not in repr(palace.learnings.get("old"))


PARTS = [*"=:\"'`([{;+ \n\\<>", "password", "api_key", '"""', "<<EOT\n", "a1b2c3", "\r\n", "İ", "[masked]"]


@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from(["", "a.py", "a.yml", ".env-prod"]))
def test_any_text_keeps_its_lines(parts, path):
    text = "password" + "".join(parts)
    assert mask(text, path).count("\n") == text.count("\n")


def test_a_token_in_a_commit_is_masked(shop, palace):
    token = "ghp_" + "a1B2" * 9
    note = palace.learn("Cards are charged once", anchors=["billing/charge.py::charge_card"])
    shop.write({"README.md": "See `billing/refund.py`.\n"}).commit()
    shop.edit("billing/charge.py", "cents}", "1}").write({"billing/refund.py": None})
    shop.commit(f"Use {token}\n\nLog in with DB_PASSWORD=swordfish")
    shown = repr((palace.learnings.get(note.id), palace.review("HEAD~1..HEAD")))
    assert "Use [masked]" in shown
    assert token not in shown and "swordfish" not in shown
