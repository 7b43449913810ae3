import json
import re
from datetime import datetime

FILE = ".palace/outputs/context-pack.json"


def stored(repo):
    """The pack on disk, held to the format's rules: no key of our own, anywhere."""
    pack = json.loads(repo.read(FILE))

    def has(value, needed, allowed=""):
        assert set(needed.split()) <= set(value) <= set(f"{needed} {allowed}".split())

    has(
        pack,
        "schemaVersion kind goal roomsVisited filesReferenced findings plan scanTime provenance",
        "symbolsReferenced verification scope scanHash",
    )
    assert (pack["schemaVersion"], pack["kind"]) == ("1.0.0", "palace/context-pack") and pack["goal"]
    for finding in pack["findings"]:
        has(finding, "summary severity", "detail file")
        assert finding["summary"] and finding["severity"] in ("info", "warn", "error")
    for step in pack["plan"]:
        has(step, "step status")
        assert step["step"] and step["status"] in ("pending", "in_progress", "done")
    for check in pack["verification"]:
        has(check, "name status", "detail")
        assert check["name"] and check["status"] in ("pass", "fail", "unknown")
    has(pack["scope"], "mode source fileCount", "diffRange")
    has(pack["provenance"], "createdBy createdAt", "generator generatorVersion")
    assert re.fullmatch("[0-9a-f]{64}", pack["scanHash"])
    assert all(
        datetime.fromisoformat(at).tzinfo for at in (pack["scanTime"], pack["provenance"]["createdAt"])
    )
    return pack


def test_passages_are_findings_that_the_extension_can_highlight(shop):
    palace = shop.open()
    palace.learn("Refunds are negative charges", anchors=["billing/refund.py"])
    pack = palace.collect("refund a charge")
    document = stored(shop)
    highlighted = [
        (finding["file"], *map(int, lines.groups()))
        for finding in document["findings"]
        if (lines := re.match(r"lines (\d+)-(\d+)", finding.get("detail", "")))
    ]
    assert highlighted == [(each.path, each.line_start, each.line_end) for each in pack.passages] != []
    assert "billing" in document["roomsVisited"] and "refund_charge" in document["symbolsReferenced"]
    assert any("negative charges" in finding["summary"] for finding in document["findings"])
    assert [path.name for path in (shop.root / FILE).parent.iterdir()] == ["context-pack.json"]
    assert shop.git("status", "--porcelain") == ""


def test_the_last_goal_is_kept_but_not_a_title_of_ours(shop):
    palace = shop.edit("auth/login.py", "empty", "blank").open()
    assert palace.collect(diff="HEAD").goal == "The changes in HEAD"
    assert stored(shop)["scope"] == {
        "mode": "diff",
        "source": "git-diff",
        "fileCount": 1,
        "diffRange": "HEAD",
    }
    assert palace.collect().goal == palace.collect().goal == "A tour of the rooms"
    palace.collect("refund a charge")
    assert palace.collect().goal == palace.collect(diff="HEAD").goal == "refund a charge"
    assert palace.collect("").goal == "A tour of the rooms"


def test_the_plan_and_verification_are_kept_and_a_playbook_only_starts_them(shop):
    playbook = {"name": "fix", "summary": "Fix", "steps": ["Reproduce"], "verification": [{"name": "tests"}]}
    palace = shop.write({".palace/playbooks/fix.jsonc": playbook}).open()
    palace.collect("refund", playbook="fix")
    assert stored(shop)["plan"] == [{"step": "Reproduce", "status": "pending"}]
    assert [check["status"] for check in stored(shop)["verification"]] == ["unknown"]

    plan = [{"step": "Mine", "status": "done"}, {"step": "Odd", "status": ["x"], "owner": "me"}, "Bare"]
    checks = [{"name": "lint", "status": "pass", "detail": "clean"}]
    shop.write(
        {FILE: b"\xef\xbb\xbf" + json.dumps({**stored(shop), "plan": plan, "verification": checks}).encode()}
    )
    palace.collect("token", playbook="fix")
    assert [tuple(step.values()) for step in stored(shop)["plan"]] == [
        ("Mine", "done"),
        ("Odd", "pending"),
        ("Bare", "pending"),
    ]
    assert stored(shop)["verification"] == checks


def test_a_broken_pack_is_set_aside(shop):
    shop.write({FILE: '{"plan": [{"step": "hours of thought"'}).open().collect("refund")
    assert stored(shop)["goal"] == "refund"
    assert "hours of thought" in shop.read(".palace/outputs/context-pack.broken.json")


def test_a_symlink_in_its_place_is_neither_read_nor_written(shop, tmp_path):
    outside = tmp_path / "outside.json"
    outside.write_text('{"goal": "private"}')
    (shop.root / FILE).parent.mkdir(parents=True)
    (shop.root / FILE).symlink_to(outside)
    pack = shop.open().collect()
    assert pack.goal != "private" and not pack.file.startswith(str(shop.root))
    assert outside.read_text() == '{"goal": "private"}'


def test_the_command(shop):
    assert f"Wrote {FILE}" in shop.run("collect", "refund", "a", "charge").stdout
    printed = shop.run("collect", "--print", "--budget", "100").stdout
    assert (
        printed.startswith("# refund a charge\n") and "def refund_charge" in printed and len(printed) <= 400
    )
    assert shop.json("collect", "--goal", "revoked session")["passages"][0]["path"] == "auth/tokens.py"
    for arguments in (["--diff=-p"], ["a", "--goal", "b"], ["--budget", "0"]):
        refused = shop.run("collect", *arguments)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
