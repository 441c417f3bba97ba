CREATE TABLE wines AS
SELECT w, 'W' || (300 + w) AS wineId,
    ['Domaine Aubrac', 'Casa Bellandi', 'Bodega Valcorta', 'Kestrel Ridge', 'Finca Lunara', 'Maison Tellier', 'Tenuta Orsola'][w % 7 + 1] AS producer,
    ['France', 'Italy', 'Spain', 'New Zealand', 'Argentina', 'France', 'Italy'][w % 7 + 1] AS originCountry,
    ['Pinot Noir', 'Merlot', 'Syrah', 'Chardonnay', 'Sauvignon Blanc', 'Grenache'][w % 6 + 1] AS grapeVariety,
    CASE WHEN w % 12 = 3 THEN 'Sparkling' ELSE ['Red', 'Red', 'Red', 'White', 'White', 'Rose'][w % 6 + 1] END AS wineStyle,
    producer || ' ' || grapeVariety AS wineName,
    2017 + below(6, u(w, 'vintage')) AS vintage,
    (u(w, 'organic') < 0.3)::INT AS isOrganic,
    60 + below(260, u(w, 'price') ** 1.7) AS price
FROM range(42) t(w);

CREATE TABLE headers AS
SELECT o, DATE '2023-01-01' + below(731, u(o, 'day') ** 0.92) AS ordered,
    20000 + row_number() OVER (ORDER BY ordered, o) AS orderId, below(48, u(o, 'account') ** 1.35) AS a
FROM range(950) t(o);

COPY (SELECT wineId, wineName, producer, originCountry, grapeVariety, wineStyle, vintage, isOrganic FROM wines ORDER BY w) TO 'wines.csv';

COPY (
    SELECT 'A' || (100 + a) AS accountId,
        ['Copper', 'Juniper', 'Harbour', 'Willow', 'Granite', 'Saffron', 'Linden', 'Foxglove', 'Anchor', 'Marlowe', 'Bramble', 'Orchard'][a // 4 + 1] || ' ' || ['Kitchen', 'Lounge', 'Lodge', 'Cellars'][a % 4 + 1] AS accountName,
        ['Restaurant', 'Bar', 'Hotel', 'Retailer'][a % 4 + 1] AS accountType,
        ['London', 'South West', 'Midlands', 'North', 'Scotland'][a % 5 + 1] AS territory,
        pick(['Prepaid', 'Net 30', 'Net 30', 'Net 60'], u(a, 'terms')) AS paymentTerms
    FROM range(48) t(a)
) TO 'accounts.csv';

COPY (
    SELECT orderId, ordered AS orderDate, ordered + 1 + below(4 + 2 * (a % 5), u(o, 'delivery')) AS deliveryDate, 'A' || (100 + a) AS accountId,
        ['Freya Munro', 'Callum Reed', 'Anita Shah', 'Marco Leone', 'Beth Tranter', 'Idris Bello', 'Sophie Kerr'][a % 7 + 1] AS salesRep,
        pick(['Portal', 'Email', 'Phone', 'Tasting Event'], u(o, 'method') ** 1.6) AS orderMethod,
        CASE WHEN ordered > DATE '2024-11-25' AND u(o, 'open') < 0.6 THEN 'Open' WHEN u(o, 'overdue') < 0.11 THEN 'Overdue' ELSE 'Paid' END AS paymentStatus,
        CASE WHEN u(o, 'free') < 0.35 THEN 0 ELSE round(12 + 45 * u(o, 'freight'), 2) END AS freightCharge
    FROM headers ORDER BY orderId
) TO 'orders.csv';

COPY (
    WITH lines AS (
        SELECT orderId, n, o * 10 + n AS i, below(42, u(o * 10 + n, 'wine') ** 1.2) AS w
        FROM headers, range(1, 6) t(n) WHERE n <= 1 + below(5, u(o, 'lines') ** 1.2)
    )
    SELECT orderId, n AS lineNo, wineId, 1 + below(20, u(i, 'cases') ** 2) AS cases,
        CASE WHEN price > 150 THEN 6 ELSE 12 END AS bottlesPerCase, price AS casePrice,
        pick([0, 0, 0, 5, 10, 15], u(i, 'discount')) AS discountPct,
        round(cases * price * (1 - discountPct / 100), 2) AS lineAmount,
        round(cases * price * (0.58 + 0.17 * u(w, 'cost')), 2) AS lineCost
    FROM lines JOIN wines USING (w) ORDER BY orderId, n
) TO 'orderLines.csv';
