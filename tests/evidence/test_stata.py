import pytest

SUMMARIZE = """\
. summarize yield rain plots

    Variable |        Obs        Mean    Std. dev.       Min        Max
-------------+---------------------------------------------------------
       yield |      1,250    31.40625    4.118203         18       47.5
        rain |      1,248    .6120481    .2033117  -.0412         1.31
-------------+---------------------------------------------------------
       plots |          0
"""
REGRESS = """\
. regress yield rain i.soil ///
>     if year == 2020

      Source |       SS           df       MS      Number of obs   =     1,248
-------------+----------------------------------   F(3, 1244)      =     41.47
       Model |      1500.5         3  500.166667   Prob > F        =    0.0000
    Residual |       15005     1,244   12.061897   R-squared       =    0.0909
-------------+----------------------------------   Adj R-squared   =    0.0887
       Total |     16505.5     1,247  13.2361668   Root MSE        =     3.473

------------------------------------------------------------------------------
       yield | Coefficient  Std. err.      t    P>|t|     [95% conf. interval]
-------------+----------------------------------------------------------------
        rain |   2.514003   .4831007     5.20   0.000     1.566221    3.461785
             |
        soil |
       Clay  |          0  (base)
       Loam  |  -.7310442   .2410113    -3.03   0.002    -1.203878   -.2582104
             |
       _cons |   30.10022   .3301452    91.17   0.000     29.45252    30.74792
------------------------------------------------------------------------------
"""
LOGIT = """\
. logit sold rain, or vce(robust)

Iteration 0:   log pseudolikelihood = -801.20311
Iteration 1:   log pseudolikelihood = -790.11873

Logistic regression                             Number of obs     =      1,248
                                                Wald chi2(1)      =      21.07
Log pseudolikelihood = -790.11873               Pseudo R2         =     0.0138

------------------------------------------------------------------------------
             |               Robust
        sold | Odds Ratio   Std. Err.      z    P>|z|     [95% Conf. Interval]
-------------+----------------------------------------------------------------
        rain |   1.820311   .2375512     4.59   0.000     1.409493    2.350868
------------------------------------------------------------------------------
"""
TABULATE = """\
. tabulate soil

  Soil type |      Freq.     Percent        Cum.
------------+-----------------------------------
       Clay |      1,000       80.00       80.00
 Sandy loam |        250       20.00      100.00
------------+-----------------------------------
      Total |      1,250      100.00

. tab soil sold, row chi2

+----------------+
| Key            |
|----------------|
|   frequency    |
| row percentage |
+----------------+

           |         sold
      soil |         0          1 |     Total
-----------+----------------------+----------
      Clay |       600        400 |     1,000
           |     60.00      40.00 |    100.00
-----------+----------------------+----------
      Loam |        50        200 |       250
           |     20.00      80.00 |    100.00
-----------+----------------------+----------
     Total |       650        600 |     1,250
           |     52.00      48.00 |    100.00

          Pearson chi2(1) = 128.2051   Pr = 0.000
"""
DETAIL = """\
. summarize yield, detail

                       Yield per plot
-------------------------------------------------------------
      Percentiles      Smallest
 1%           21             18
 5%           24             19
10%           26           19.5       Obs               1,250
25%           29             20       Sum of wgt.       1,250

50%         31.5                      Mean           31.40625
                        Largest       Std. dev.      4.118203
75%           34             44
90%           37             45       Variance        16.9596
95%           38             46       Skewness       .0412873
99%           41           47.5       Kurtosis       3.102211
"""
TTEST = """\
. ttest yield, by(sold)

Two-sample t test with equal variances
------------------------------------------------------------------------------
   Group |     Obs        Mean    Std. err.   Std. dev.   [95% conf. interval]
---------+--------------------------------------------------------------------
       0 |     650        31.1       .1601      4.0818    30.78562    31.41438
       1 |     600        31.7       .1690      4.1396    31.36809    32.03191
---------+--------------------------------------------------------------------
    diff |                 -.6       .2327               -1.056527   -.1434731
------------------------------------------------------------------------------
    diff = mean(0) - mean(1)                                      t =  -2.5784
H0: diff = 0                                     Degrees of freedom =     1248

    Ha: diff < 0                 Ha: diff != 0                 Ha: diff > 0
 Pr(T < t) = 0.0050         Pr(|T| > |t|) = 0.0100          Pr(T > t) = 0.9950
"""


@pytest.fixture
def log(read, plain):
    def parts_and_leaves(text):
        evidence = read({"run.log": text})
        assert not evidence.not_checked
        leaves = {leaf.path[-1]: leaf.value for leaf in evidence.leaves}
        return {table.part: plain(table) for table in evidence.tables}, leaves

    return parts_and_leaves


@pytest.mark.parametrize(
    "text", [SUMMARIZE, SUMMARIZE.replace("\n", "\r\n"), SUMMARIZE.partition("\n")[2]]
)
def test_summarize(log, text):
    parts, leaves = log(text)
    assert not leaves
    assert list(parts.values()) == [
        {
            "Variable": ["yield", "rain", "plots"],
            "Obs": [1250, 1248, 0],
            "Mean": [31.40625, 0.6120481, None],
            "Std. dev.": [4.118203, 0.2033117, None],
            "Min": [18, -0.0412, None],
            "Max": [47.5, 1.31, None],
        }
    ]


def test_regress_holds_its_header_statistics(log):
    parts, leaves = log(REGRESS)
    fit = parts["regress yield"]
    assert list(fit) == ["term", *(f"yield{p}" for p in ("", " se", " t", " p", " low", " high"))]
    assert dict(zip(fit["term"], fit["yield"], strict=True)) == {
        "rain": 2.514003,
        "soil Loam": -0.7310442,
        "_cons": 30.10022,
        "Number of obs": 1248,
        "F": 41.47,
        "F df1": 3,
        "F df2": 1244,
        "Prob > F": 0,
        "R-squared": 0.0909,
        "Adj R-squared": 0.0887,
        "Root MSE": 3.473,
    }
    assert fit["yield high"][:2] == [3.461785, -0.2582104]
    assert parts["regress anova"]["df"] == [3, 1244]
    assert not leaves


def test_odds_ratios_are_not_called_coefficients(log):
    parts, leaves = log(LOGIT)
    fit = parts["logit sold"]
    assert fit["sold Odds Ratio"] == [1.820311, 1248, 21.07, 1, -790.11873, 0.0138]
    assert fit["sold z"][0] == 4.59
    assert not leaves


def test_tabulate(log):
    parts, leaves = log(TABULATE)
    assert parts["tabulate"] == {
        "Soil type": ["Clay", "Sandy loam"],
        "Freq.": [1000, 250],
        "Percent": [80, 20],
        "Cum.": [80, 100],
    }
    assert parts["tabulate totals"]["Freq."] == [1250]
    assert parts["tab"]["1"][:2] == [400, 200]
    assert parts["tab"]["1 row percentage"][:2] == [40, 80]
    assert leaves == {"Pearson chi2": 128.2051, "Pearson chi2 df": 1, "Pr": 0}


def test_summarize_in_detail(log):
    parts, leaves = log(DETAIL)
    row = {name: cells[0] for name, cells in parts["summarize"].items()}
    wanted = {"Min": 18, "p25": 29, "Median": 31.5, "Max": 47.5, "Obs": 1250, "Kurtosis": 3.102211}
    assert wanted.items() <= row.items()
    assert (len(parts), leaves) == (1, {})


def test_ttest_puts_a_short_row_under_the_right_headings(log):
    parts, leaves = log(TTEST)
    assert parts["ttest"]["Mean"] == [31.1, 31.7, -0.6]
    assert parts["ttest"]["Std. dev."] == [4.0818, 4.1396, None]
    assert parts["ttest"]["low"][2] == -1.056527
    assert leaves == {
        "t": -2.5784,
        "Degrees of freedom": 1248,
        "Pr(T < t)": 0.005,
        "Pr(|T| > |t|)": 0.01,
        "Pr(T > t)": 0.995,
    }


def test_commands_are_not_results_and_repeats_get_parts_of_their_own(log):
    parts, leaves = log(f". gen dose = 5\n\n{SUMMARIZE}\n{SUMMARIZE}\n. count if sold\n  1,204\n")
    assert list(parts) == ["summarize", "summarize 2"]
    assert leaves == {"count if sold": 1204}
