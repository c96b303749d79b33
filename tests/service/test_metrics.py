from plainweb.service import metrics


def test_rule_names_are_bounded(monkeypatch):
    monkeypatch.setattr(metrics, "_rules", set())
    labels = {metrics.rule_label(f"rule-{number}") for number in range(10 * metrics.MAX_RULES)}
    assert len(labels) == metrics.MAX_RULES + 1
    assert [metrics.rule_label(name) for name in ("rule-0", "late", None)] == ["rule-0", "other", "none"]
