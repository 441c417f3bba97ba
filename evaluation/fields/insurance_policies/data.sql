CREATE TABLE pol AS
SELECT i, 'PL' || (3100000 + 3 * i) AS id, DATE '2022-01-01' + below(1096, u(i, 'day') ** 0.85) AS incepted,
    below(5, u(i, 'line') ** 1.5) AS line, below(18, u(i, 'producer') ** 1.3) AS a, below(1900, u(i, 'holder')) AS holder,
    u(i, 'cancel') < 0.08 + 0.012 * (a % 6) AS cancelled, 20 + below(300, u(i, 'when')) AS lasted,
    round([1250, 1600, 260, 3400, 480][line + 1] * (0.5 + 1.3 * u(i, 'premium') ** 1.5), 2) AS premium
FROM range(3000) t(i);

COPY (
    SELECT 'PR' || (410 + a) AS ProducerCode,
        ['Abbott & Lyle', 'Bluestem Risk', 'Carver Mutual Agency', 'Delmar Partners', 'Elkhorn Cover', 'Foxglove Group', 'Garrity Brothers', 'Hollis Reed', 'Ivers Agency',
            'Juniper Shield', 'Kimball Associates', 'Larkin Direct', 'Mercer Point', 'Northgate Advisors', 'Osprey Risk', 'Prewitt & Sons', 'Quill Harbor', 'Redfern Agency'][a + 1] AS ProducerName,
        ['Independent', 'Captive', 'Independent', 'Aggregator', 'Bank Partner'][a % 5 + 1] AS DistributionChannel,
        ['Chicago', 'Denver', 'Atlanta', 'Phoenix'][a % 4 + 1] AS ServicingBranch,
        DATE '2009-01-01' + below(4500, u(a, 'appointed')) AS AppointedDate, 'L' || (880000 + below(9999, u(a, 'licence'))) AS LicenseNumber
    FROM range(18) t(a)
) TO 'Producers.csv';

COPY (
    SELECT id AS PolicyNumber, 'Q' || (91000 + i) AS QuoteRef, 'IN' || (50000 + holder) AS InsuredId, 'PR' || (410 + a) AS ProducerCode,
        ['Personal Auto', 'Homeowners', 'Renters', 'Commercial Property', 'Umbrella'][line + 1] AS LineOfBusiness,
        CASE WHEN u(i, 'new') < 0.38 THEN 'New Business' ELSE 'Renewal' END AS TransactionType,
        CASE WHEN cancelled THEN 'Cancelled' WHEN incepted >= DATE '2024-11-20' - 200 THEN 'In Force' ELSE 'Expired' END AS PolicyStatus,
        incepted AS EffectiveDate, (incepted + INTERVAL 1 YEAR)::DATE AS ExpirationDate,
        CASE WHEN cancelled THEN least(incepted + lasted, DATE '2025-05-03') END AS CancellationDate,
        CASE WHEN cancelled THEN pick(['Non-Payment', 'Moved To Competitor', 'Asset Sold', 'Underwriting Decision'], u(i, 'why') ** 1.4) END AS CancellationReason,
        pick(['Texas', 'Illinois', 'Georgia', 'Colorado', 'Arizona', 'Ohio', 'Florida', 'Oregon'], u(holder, 'state') ** 1.4) AS RiskState,
        CASE WHEN line <> 3 THEN 19 + below(62, u(holder, 'age')) END AS InsuredAge,
        pick(['Preferred', 'Standard', 'Standard', 'Substandard'], u(holder, 'tier') ** 1.2) AS RatingTier,
        pick(['D. Ashworth', 'M. Banerjee', 'K. Colley', 'P. Dragomir', 'S. Eklund', 'J. Fontaine'], u(i, 'uw') ** 1.15) AS UnderwriterName,
        premium AS GrossWrittenPremium, round(premium * (0.08 + 0.015 * (a % 5) + 0.02 * u(i, 'comm')), 2) AS CommissionAmount,
        pick([0, 25, 40], u(i, 'fee')) AS PolicyFee,
        [50000, 200000, 15000, 500000, 1000000][line + 1] * (1 + below(4, u(i, 'limit') ** 2)) AS CoverageLimit,
        pick([250, 500, 1000, 2500], u(i, 'deductible')) AS DeductibleAmount,
        pick(['Monthly', 'Annual', 'Quarterly'], u(i, 'plan') ** 1.4) AS PaymentPlan,
        CASE WHEN u(i, 'auto') < 0.57 THEN 'Y' ELSE 'N' END AS AutoPayInd, (u(holder, 'paper') < 0.62)::INT AS PaperlessInd,
        pick(['ED-2019', 'ED-2021'], u(i, 'form')) AS FormEdition, incepted + below(30, u(i, 'modified')) AS RowModifiedDate
    FROM pol ORDER BY i
) TO 'Policies.csv';

COPY (
    WITH c AS (
        SELECT *, i * 3 + n AS k, incepted + below(least(CASE WHEN cancelled THEN lasted ELSE 360 END, DATE '2025-01-31' - incepted), u(k, 'loss')) AS lost,
            lost + below(25, u(k, 'report') ** 3) AS reported,
            pick(['Closed', 'Closed', 'Closed', 'Closed', 'Closed', 'Open', 'Denied'], u(k, 'status')) AS status
        FROM pol, range(2) t(n) WHERE u(i, 'claims') < [0.23, 0.04][n + 1]
    )
    SELECT 'CL' || (800000 + k) AS ClaimNumber, id AS PolicyNumber, lost AS LossDate, reported AS ReportedDate,
        CASE WHEN status <> 'Open' THEN reported + 3 + below(45 + 5 * line, u(k, 'close') ** 1.5) END AS ClosedDate,
        CASE WHEN line = 4 THEN 'Liability' WHEN line = 0 THEN pick(['Collision', 'Collision', 'Theft', 'Hail', 'Liability'], u(k, 'cause'))
            ELSE pick(['Water Damage', 'Hail', 'Theft', 'Fire'], u(k, 'cause') ** 1.4) END AS CauseOfLoss,
        status AS ClaimStatus,
        CASE WHEN status = 'Denied' THEN 0 ELSE round(premium * (0.2 + 9 * u(k, 'paid') ** 2.5), 2) END AS PaidAmount,
        CASE WHEN status = 'Open' THEN round(premium * 3 * u(k, 'reserve'), 2) ELSE 0 END AS ReserveAmount,
        CASE WHEN u(k, 'suit') < 0.09 THEN 'Y' ELSE 'N' END AS LitigationInd
    FROM c ORDER BY k
) TO 'Claims.csv';
