package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"claude-mem/engine/core/memory"
	"claude-mem/engine/core/transcript"
)

// Each text marks its secrets «like this».
func TestSecretGoesAndSentenceStays(t *testing.T) {
	for _, marked := range []string{
		"We use postgres://app:«swordfish»@db.example/shop because it is managed.",
		"redis://:«p@ss/w0rd#1»@cache:6379/0 is the cache",
		"The DSN is app:«hunter»@tcp(db:3306)/shop.",
		"Server=db;User Id=sa;Password=«Tr0ub4dor&3»;Encrypt=true",
		"the password is «swordfish», and we rotate it monthly",
		"The staging database password is «marmalade» and it never expires.",
		"The password for the admin account is «Winter2031!».",
		"I changed the root password to «tangerine».",
		"The password is now `«blue moon rising»`.",
		"My passphrase is «correct horse battery staple».",
		"Use «hunter22» as the password for now.",
		"Log in with user admin and password «s3cr3t-pw».",
		"Log in as admin with password «swordfish».",
		"password: «swordfish»\nuser: app",
		"**Password:** «swordfish»",
		`{"db_password": "«open sesame»", "port": 5432}`,
		`{\"password\":\"«swordfish»\"}`,
		"<password>«swordfish»</password>",
		"export PGPASSWORD=«swordfish» && psql",
		"DB_PASS=«letmein» make run",
		"mysql -u root -p«swordfish» shop",
		"curl -u admin:«swordfish» https://example.com",
		"deploy --password «swordfish» --verbose",
		"CREATE USER app IDENTIFIED BY '«swordfish»';",
		"CREATE ROLE app WITH PASSWORD '«swordfish»';",
		"| password | «hunter22» |",
		"The password we use on staging is «marigold».",
		"The DB password's «marigold» btw.",
		"The password is «pässwörd» then press enter.",
		"The password is\n```\n«marigold77»\n```",
		"- name: DB_PASSWORD\n  value: «marigold»",
		"The creds are admin / «marigold77».",
		"machine example.com login bob password «marigold»",
		"ENV DB_PASSWORD «marigold»",
		"JWT_SECRET=«marigold»",
		`api_key: "«marigold»"`,
		`user.setPassword("«marigold»")`,
		"密码改为«marigold»并且每月轮换",
		"用户名admin，密码«marigold»",
		"账号密码是 «admin/marigold77»",
		"Cookie: session=«4f1c9b7e20d35a68c4e1»; theme=dark",
		"The secret is «marigold».",
		"The PIN is «482913».",
		"数据库密码是«swordfish»，不要提交到仓库。",
		"测试环境的密码改成了 «Abc12345»，记得更新。",
		"密碼為「«tangerine»」，每月更換。",
		"密码：«123456»",
		"密码是«芝麻开门»，别告诉别人。",
		"账号 admin 密码 «qwe123!@#» 可以登录",
		"先用 «hunter22» 作为密码。",
		"password 是 «swordfish»。",
		"Keep «<private>my salary is 90k</private>» out, but keep this.",
		"Before «<PRIVATE>a <private>b</private> c</Private>» after",
		"Before «<private>never closed\nand more»",
	} {
		input := strings.NewReplacer("«", "", "»", "").Replace(marked)
		before, rest, _ := strings.Cut(marked, "«")
		_, after, _ := strings.Cut(rest, "»")
		if got, want := Text(input), before+Placeholder+after; got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", input, got, want)
		}
	}
}

func TestHarmlessTextStays(t *testing.T) {
	for _, text := range []string{
		"Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 and 2f730b7.",
		"The token bug came in with commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
		"Session 0e0e7814-e1e8-41b6-85cb-8dc10436dcbc lost its cache key.",
		"See internal/auth/oauth2/TokenRefresher_v2_test.go and TestParseHTTP2FrameWithBase64URLPadding.",
		"The password is hashed with bcrypt, and the password is required.",
		"The password is never logged. The password field is masked.",
		"If the password is wrong, the token is revoked.",
		"The password is user-supplied.",
		"password: string; token: Token; secret: bool",
		"password = os.Getenv(\"DB_PASSWORD\"); token := cfg.AccessToken",
		"Set API_KEY=$OPENAI_API_KEY and PASSWORD=${DB_PASSWORD} or token=<your-token>.",
		"postgres://app:<password>@db.example/shop and https://example.com:8080/users/@me",
		"git@github.com:acme/shop.git, ssh://git@host/repo and node:20@sha256:abc",
		"max_tokens=4096, tokenBudget: 2000, TOKEN_URL=https://example.com/oauth2/token",
		"The `<private>` tag hides text.",
		"Files start with -----BEGIN RSA PRIVATE KEY----- and are refused.",
		"密码是加密存储的，密码是bcrypt哈希，密码不能为空。",
		"密码长度至少为 8 位，令牌的有效期是 3600 秒。",
		"We use sk-learn-compatible-estimators and claude-sonnet-4-5-20250929.",
		"The primary key is 0e0e7814-e1e8-41b6-85cb-8dc10436dcbc.",
		"The password is base64. 密码改为argon2，密码用 Vault 管理。",
		"The password's length is checked. Passwords are case-sensitive.",
		"All tests pass: 120/120. PWD=/home/dev/shop",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q)\n = %q", text, got)
		}
	}
}

func TestChatLosesEveryRepeat(t *testing.T) {
	c := &transcript.Chat{Title: "Why swordfish fails", Messages: []transcript.Message{
		{Text: "I typed swordfish and 星辰计划 is late.", Branch: "try-swordfish"},
		{Text: "The password is swordfish. <private>星辰计划</private>"},
		{Edit: &transcript.Change{File: "/shop/swordfish.txt", Names: []string{"swordfish"}}},
		{Text: "postgres://postgres:postgres@localhost is how we reach postgres."},
	}}
	if found := Chat(c); found != 9 {
		t.Errorf("found %d places, want 9", found)
	}
	holdsNone(t, c, "swordfish", "星辰")
	if got, want := c.Messages[3].Text, "postgres://postgres:[redacted]@localhost is how we reach postgres."; got != want {
		t.Errorf("a default password is also an everyday word: got %q, want %q", got, want)
	}
	if found := Chat(c); found != 0 {
		t.Errorf("a second call changed %d places", found)
	}
}

func TestMemoryLosesSecretsEverywhere(t *testing.T) {
	const word = "swordfish"
	m := &memory.Memory{
		Text: "Use " + word, Reason: word, Action: word, Context: word, Question: word, Branch: word, Author: word,
		Evidence: []string{word}, Anchors: []memory.Anchor{{File: word + ".go", Symbol: word}},
		Fields: map[string]any{"owner": "payments", "port": 5432, "db": map[string]any{"password": word}, "tags": []any{word}},
	}
	Memory(m)
	holdsNone(t, m, word)
	if m.Text != "Use "+Placeholder || m.Fields["owner"] != "payments" || m.Fields["port"] != 5432 {
		t.Errorf("harmless parts changed: %+v", m)
	}
}

func holdsNone(t *testing.T, v any, secrets ...string) {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range secrets {
		if strings.Contains(string(data), secret) {
			t.Errorf("%q is still in %s", secret, data)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"the password is hunter2", "密码是「a」", "a://b:c@d", "<private>x", "curl -u a:b", "token=\"", "use x1yz9 as the password",
		"-----BEGIN PRIVATE KEY-----", "a:b12cd@tcp(", `pw("")`, "Authorization: Bearer x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if once := Text(s); Text(once) != once {
			t.Errorf("Text(%q) = %q, and then %q", s, once, Text(once))
		}
	})
}
