def test_each_branch_and_commit_has_a_range_that_reviews_it(shop):
    shop.git("branch", "-M", "main")
    shop.git("switch", "-qc", "salt")
    shop.edit("auth/tokens.py", "def make_token(user)", "def make_token(user, salt)").commit("Add salt")
    shop.git("switch", "-q", "main")
    shop.write({"billing/refund.py": None}).commit("Drop refunds")
    palace = shop.open()
    branch, latest, first = palace.ranges()
    assert (branch.kind, branch.range, branch.subject) == ("branch", "main...salt", "Add salt")
    assert [symbol.name for symbol in palace.review(branch.range).symbols] == ["make_token"]
    assert [file.path for file in palace.review(latest.range).changed] == ["billing/refund.py"]
    assert {file.status for file in palace.review(first.range).changed} == {"added"}


def test_there_are_no_ranges_before_the_first_commit(repo):
    assert repo.open().ranges() == ()
