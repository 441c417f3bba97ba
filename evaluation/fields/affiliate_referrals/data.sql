CREATE TABLE draws AS
SELECT i,
    DATE '2024-01-01' + below(547, u(i, 'day') ** 0.85) AS clicked,
    below(24, u(i, 'affiliate') ** 1.5) AS partner,
    u(i, 'convert') < 0.28 + 0.3 * u(partner, 'quality') AS sold,
    round(18 + 420 * u(i, 'value') ** 2.2, 2) AS basket,
    below(3, u(partner, 'tier') ** 1.3) AS grade,
    pick(['Paid', 'Paid', 'Paid', 'Paid', 'Approved', 'Pending', 'Declined'], u(i, 'status')) AS state
FROM range(3000) t(i);

COPY (
    SELECT 'RF' || (100000 + row_number() OVER (ORDER BY clicked, i)) AS "referral id",
        clicked AS "click date",
        700 + partner AS "affiliate id",
        ['DealDen', 'Thrifty Nest', 'CashLoop', 'Gear Verdict', 'Mia Makes', 'PriceOwl', 'CodeCrate', 'Trail Notes', 'PennyBack', 'The Honest Test', 'Jay Unboxes', 'CompareLane',
            'VoucherVine', 'Slow Sundays', 'RebateRoad', 'Top Ten Kit', 'Lola at Home', 'ShopScout', 'SaveSprout', 'Urban Larder', 'Kickback Club', 'Bench Report', 'Fit with Remy', 'BestBasket'][partner + 1] AS "affiliate name",
        ['Coupon', 'Blog', 'Cashback', 'Review Site', 'Influencer', 'Price Comparison'][partner % 6 + 1] AS "affiliate type",
        ['Bronze', 'Silver', 'Gold'][grade + 1] AS "tier",
        pick(['Linkhaven', 'Refersa', 'In-House'], u(partner, 'network')) AS "network",
        pick(['Text Link', 'Banner', 'Product Feed', 'Video'], u(i, 'creative') ** 1.5) AS "creative format",
        pick(['Home', 'Sale', 'Product Detail', 'Gift Guide', 'New Arrivals'], u(i, 'page') ** 1.2) AS "landing page",
        pick(['Mobile', 'Desktop', 'Tablet'], u(i, 'device') ** 1.8) AS "device",
        pick(['United States', 'United Kingdom', 'Canada', 'Australia', 'Ireland', 'New Zealand'], u(i, 'country') ** 1.9) AS "visitor country",
        sold::INT AS "converted",
        CASE WHEN sold THEN clicked + below(21, u(i, 'lag') ** 3) END AS "order date",
        CASE WHEN sold THEN basket END AS "order value",
        CASE WHEN sold THEN round(basket * (0.05 + 0.025 * grade), 2) END AS "commission",
        CASE WHEN sold THEN state END AS "commission status",
        CASE WHEN sold AND state = 'Declined' THEN pick(['Order Returned', 'Duplicate', 'Suspected Fraud', 'Unauthorised Code'], u(i, 'why') ** 1.5) END AS "decline reason",
        CASE WHEN sold THEN (u(i, 'new') < 0.35 + 0.06 * (partner % 6))::INT END AS "new customer"
    FROM draws ORDER BY clicked, i
) TO 'referrals.csv';
