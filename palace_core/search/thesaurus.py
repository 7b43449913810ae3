"""Words that people use for the same thing in software. A query's word also finds the others of its group."""

from palace_core.index.terms import stem
from palace_core.search.lexicon import sharing_a_group

_ALIKE = """
screen page view | dialog modal popup popover | menu dropdown | sidebar drawer | toast snackbar notification
toggle switch checkbox | picker selector chooser | hotkey shortcut keybinding keyboard | theme dark night
colour color | chart graph plot | icon logo favicon | phone mobile | tooltip hint | navbar navigation nav
picture image photo | thumbnail preview | avatar gravatar | video media | attachment upload
login signin logon | logout signout | signup register registration | sso oidc oauth saml openid
passkey webauthn | 2fa totp mfa otp | credential password secret | role permission privilege
admin administrator superuser | account user | expire expiry ttl lifetime | ban block blocklist denylist
allowlist whitelist | vulnerability security | tls ssl https certificate | sanitize escape xss
delete remove purge prune | cleanup prune retention purge | duplicate dedupe dedup | edit update modify
save store persist | fetch download retrieve | throttle ratelimit limiter | retry backoff | timeout deadline
cron schedule periodic | job task worker | sort order | paginate pagination paging | search query
email mail smtp | link url href | folder directory | tag label | alert notify notification
language locale translation i18n | timezone tz | date time timestamp | price cost amount | currency money
backup dump restore | upgrade update migrate | install setup | start boot startup launch | stop shutdown
container docker dockerfile | kubernetes k8s helm | ci workflow pipeline | postgres postgresql pg
mongo mongodb | disk storage volume | cpu processor | ram memory | architecture arch platform | lint linter
publish release | deploy deployment | healthcheck liveness readiness probe | metric prometheus
trace tracing telemetry otel | proxy nginx | bucket s3 | rest api | openapi swagger
contribute contributor development | troubleshoot faq | endpoint route | column field
login signin logon authenticate | 2fa twofactor | lint eslint golangci ruff rubocop flake8 prettier
dependency renovate dependabot | volume pvc | cache redis memcached | queue broker | ai llm openai
create add new insert | list index browse | detail show | hide collapse | rename move | copy clone duplicate
undo revert rollback restore | trash recycle deleted | archive unarchive | merge combine | split chunk
import ingest | export download | share invite collaborator | public anonymous guest | private hidden
member membership participant | team group organization workspace | owner author creator | customer client
subscribe follow watch | favorite favourite star bookmark | like reaction emoji | comment reply
article post entry | rss feed atom | history revision | audit activity log | note memo | draft autosave
reject deny forbid refuse | validate verify check | confirm verify | accept approve allow
limit cap quota max | cycle circular | conflict collision clash | lock mutex | parallel concurrent
batch bulk | sync replicate | suggest recommend autocomplete | summary summarize summarise digest
rank score | count total | payment billing charge checkout | cart basket | invoice receipt
discount coupon promo | shipping delivery | ip address | host domain hostname | header nav | print paper
reorder sort drag | resize scale | crop trim | encrypt cipher crypto | hash digest checksum | token key
random generate | compress gzip zip | scrape crawl | parse extract | render draw | format pretty
convert transform | escape encode | live realtime websocket sse | webhook callback | sms twilio
chat messenger | phone telephone | error failure exception | crash panic | slow performance
stats statistics analytics | status health | setting preference option | profile account
onboarding wizard setup | home dashboard landing
"""


def alike(part: str) -> list[str]:
    """Return the stems of a word's synonyms."""
    return sharing_a_group(stem(part), _ALIKE)
