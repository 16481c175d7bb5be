from pytest import approx

from rocreport.stats.differences import adjust_holm


def test_holm_excludes_missing_p_values_from_the_family():
    assert adjust_holm([0.04, None, 0.01, 0.03]) == [approx(0.06), None, approx(0.03), approx(0.06)]
