"""Short help for the technical terms on the clinician's screens."""

GLOSSARY = {
    "now": "The forecast uses measurements up to this age. Move it back to see how an earlier forecast "
    "compares with what really happened.",
    "blend": "How matches are chosen. At 0 they had the most similar past; at 1 the most similar "
    "prediction. In between, both count.",
    "matches": "The number of earlier children (k) who are drawn and who nudge the forecast.",
    "forecast age": "The age to look ahead to. Only ages at which at least 20 comparable donors were "
    "really measured are offered.",
    "cohort": "The earlier children, or donors, among whom matches are sought. Automatic takes the cohort "
    "with the most donors who fit this child and age.",
    "range": "In tests on these donors, about 8 in 10 later measurements fell inside the 80% range. "
    "The chart also shades the 50% and 95% ranges.",
    "z-score": "The distance from the reference's middle, in standard deviations (SD). Centile lines such "
    "as P15 show the share of the reference that is smaller.",
    "distances": "PD, predictive distance, is the gap between a donor's prediction and this child's. MD, "
    "Mahalanobis distance, is how different their histories are. Low is alike.",
    "method": "Ranked blends the donors' places in the two orderings. Scaled blends the two distances "
    "after standardising them.",
    "similarity": "Mahalanobis compares histories age by age. Fréchet forgives a pattern that comes a "
    "little earlier or later. The learned distance stresses what mattered for the outcome.",
    "weights": "With inverse distance, a closer match counts for more in the forecast and the mean.",
    "reference": "The growth chart that z-scores and centiles are read from.",
    "link": "The model that turns predictions into scores. Logit suits a yes/no question; log suits "
    "skewed values and counts.",
    "score scale": "With a log or logit link, donors can be matched on the model's linear predictor or on "
    "its fitted mean. The two may choose different donors.",
    "backtest": "Each donor's future is hidden, forecast from the other donors, and compared with what was "
    "really measured.",
    "error": "The root mean square error (RMSE): the typical miss of a forecast, in SD.",
    "coverage": "The share of real measurements that fell inside the range. For an 80% range it should be "
    "near 80%.",
    "plain mean": "The average of the matches, as published. It cannot leave the donors' range. The headline "
    "forecast starts from the child's own prediction instead.",
    "policy": "A number of matches and a way to weight them. Inverse weights give closer matches more say. "
    "Its error is the gap between the matches' mean and the real value, in percent of that value.",
    "classifier": "A rule, learned from three quarters of the donors, that picks a policy from someone's "
    "measurements, visits, background and nearest matches. The last quarter only tests it.",
    "step by step": "The matches' mean at the next visit is taken as if measured, new matches are sought, "
    "and so on up to the forecast age.",
    "Brier score": "The mean squared gap between the chance given and the outcome. Lower is better.",
}
