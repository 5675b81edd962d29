import pytest

LM = """\
> summary(fit)

Call:
lm(formula = log(yield) ~ rain + soil, data = plots)

Coefficients: (1 not defined because of singularities)
             Estimate Std. Error t value Pr(>|t|)
(Intercept)  3.043608   0.102513  29.690  < 2e-16 ***
rain        -0.097274   0.041407  -2.349   0.0191 *
soilloam 2         NA         NA      NA       NA
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

Residual standard error: 0.5012 on 795 degrees of freedom
Multiple R-squared:  0.2008,\tAdjusted R-squared:  0.1981
F-statistic: 12.01 on 2 and 795 DF,  p-value: 7.2e-06
"""
WRAPPED_GLM = """\
glm(formula = sold ~ rain, family = binomial)

Coefficients:
            Estimate Std. Error z value
(Intercept)  0.01019    0.08848   0.115
rain         0.61162    0.18673   3.275
            Pr(>|z|)
(Intercept)  0.90831
rain         0.00106 **

Residual deviance:  807.93  on 798  degrees of freedom
AIC: 811.93
"""
ANOVA = """\
Response: yield
           Df Sum Sq Mean Sq F value  Pr(>F)
soil        2   16.7    8.35  4.1750 0.01571 *
Residuals 797 1594.0    2.00
"""
T_TEST = """
\tWelch Two Sample t-test

data:  yield by sold
t = -1.4099, df = 786.4, p-value = 0.159
alternative hypothesis: true difference in means is not equal to 0
95 percent confidence interval:
 -0.20311914  0.03325928
sample estimates:
mean in group 0 mean in group 1
       31.04236        31.12729
"""
QUARTILES = """\
     yield         soil          rain
 Min.   :18.00   clay:398   Min.   :-0.040
 Median :31.50   loam:402   Median : 0.610

   Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
  18.00   29.00   31.50   31.41   34.00   47.50

           2.5 %    97.5 %
rain  -0.1785541 -0.015994
"""
OLS = """\
                            OLS Regression Results
==============================================================================
Dep. Variable:                  yield   R-squared:                       0.853
Method:                 Least Squares   Prob (F-statistic):           5.50e-80
Date:                Mon, 02 Mar 2020   Log-Likelihood:                -272.29
Time:                        09:05:14   AIC:                             554.6
No. Observations:                 200
==============================================================================
                 coef    std err          t      P>|t|      [0.025      0.975]
------------------------------------------------------------------------------
Intercept      1.0788      0.123      8.775      0.000       0.836       1.321
C(g)[T.a 2]   -0.0998      0.164     -0.607      0.545      -0.424       0.224
==============================================================================
Kurtosis:                       2.644   Cond. No.                         3.96
==============================================================================
"""
OLS_CSV = """\
Dep. Variable:   ,yield           ,  R-squared:         ,   0.853
         ,   coef   , std err ,    t    ,P>|t| ,  [0.025 ,  0.975]
Intercept,    1.0788,    0.123,    8.775, 0.000,    0.836,    1.321
"""


def knitted(text):
    return "".join(f"## {line}\n" for line in text.splitlines())


@pytest.mark.parametrize("text", [LM, knitted(LM), LM.replace("\n", "  \r\n")])
def test_lm(read, plain, text):
    evidence = read({"fit.Rout": text})
    (fit,) = map(plain, evidence.tables)
    assert dict(zip(fit["term"], fit["log(yield)"], strict=True)) == {
        "(Intercept)": 3.043608,
        "rain": -0.097274,
        "soilloam 2": None,
        "Residual standard error": 0.5012,
        "Residual standard error df": 795,
        "Multiple R-squared": 0.2008,
        "Adjusted R-squared": 0.1981,
        "F-statistic": 12.01,
        "F-statistic df1": 2,
        "F-statistic df2": 795,
        "p-value": 7.2e-06,
    }
    assert (fit["log(yield) se"][1], fit["log(yield) p"][:2]) == (0.041407, [None, 0.0191])
    assert (evidence.leaves, evidence.not_checked) == ([], [])


def test_a_glm_wrapped_by_a_narrow_console_then_an_anova(read, plain):
    fit, anova = map(plain, read({"fit.txt": f"{WRAPPED_GLM}\n{ANOVA}"}).tables)
    assert fit["sold"] == [0.01019, 0.61162, 807.93, 798, 811.93]
    assert (fit["sold z"][1], fit["sold p"][1]) == (3.275, 0.00106)
    assert (anova["Sum Sq"], anova["Pr(>F)"]) == ([16.7, 1594], [0.01571, None])


def test_t_test(read):
    evidence = read({"t.txt": T_TEST})
    assert {leaf.path[1]: leaf.value for leaf in evidence.leaves} == {
        "t": -1.4099,
        "df": 786.4,
        "p-value": 0.159,
        "95% confidence interval low": -0.20311914,
        "95% confidence interval high": 0.03325928,
        "mean in group 0": 31.04236,
        "mean in group 1": 31.12729,
    }
    assert "yield by sold" in evidence.leaves[0].context[0][1]


def test_a_bound_on_p_is_no_value(read):
    evidence = read({"t.txt": T_TEST.replace("= 0.159", "< 2.2e-16")})
    assert "p-value" not in [leaf.path[1] for leaf in evidence.leaves]


def test_summaries_of_data_and_confint(read, plain):
    frame, vector, interval = map(plain, read({"s.txt": QUARTILES}).tables)
    assert frame == {"variable": ["yield", "rain"], "Min.": [18, -0.04], "Median": [31.5, 0.61]}
    assert (vector["Min."], vector["3rd Qu."]) == ([18], [34])
    assert interval == {"term": ["rain"], "2.5 %": [-0.1785541], "97.5 %": [-0.015994]}


def test_statsmodels(read, plain):
    evidence = read({"fit.txt": OLS + OLS})
    assert [table.part for table in evidence.tables] == ["summary yield", "summary yield 2"]
    fit, again = map(plain, evidence.tables)
    assert dict(zip(fit["term"], fit["yield"], strict=True)) == {
        "Intercept": 1.0788,
        "C(g)[T.a 2]": -0.0998,
        "R-squared": 0.853,
        "Prob (F-statistic)": 5.5e-80,
        "Log-Likelihood": -272.29,
        "AIC": 554.6,
        "No. Observations": 200,
        "Kurtosis": 2.644,
        "Cond. No.": 3.96,
    }
    parts = [fit[f"yield {part}"][1] for part in ("se", "t", "p", "low", "high")]
    assert parts == [0.164, -0.607, 0.545, -0.424, 0.224]
    assert (again, evidence.leaves) == (fit, [])


def test_statsmodels_as_csv(read, plain):
    (fit,) = map(plain, read({"fit.csv": OLS_CSV}).tables)
    assert (fit["term"], fit["yield"]) == (["Intercept", "R-squared"], [1.0788, 0.853])
