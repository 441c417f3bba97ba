CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2025-01-01 09:00:00' + to_days(below(181, u(i, 'day') ** 0.92)) + to_minutes(below(480, u(i, 'clock'))) AS got,
    below(18, u(i, 'driver') ** 1.2) AS drv,
    1 + below(4, u(i, 'service') ** 1.6) AS svc,
    [3, 1, 5, 2][svc] AS promise,
    round(0.1 + 24 * u(i, 'weight') ** 3, 2) AS kg,
    CASE WHEN u(i, 'fate') < 0.018 THEN 'lost' WHEN u(i, 'fate') < 0.075 THEN 'returned to sender' ELSE 'delivered' END AS fate,
    1 + (u(i, 'try') < 0.1 + drv * 0.008)::INT + (u(i, 'try') < 0.04)::INT AS tries,
    greatest(1, promise - below(3, u(i, 'early'))) + tries - 1 + (u(i, 'slip') < 0.05 + drv % 6 * 0.02)::INT AS took
FROM range(3400) t(i);

COPY (
    SELECT 'PX' || (80000000 + i * 37) || 'GB' AS "tracking-number",
        CASE WHEN u(i, 'ref') < 0.8 THEN 'ORD-' || (100000 + below(899999, u(i, 'order'))) END AS "sender-reference",
        pick(['Threadly', 'Gadget Barn', 'Petal & Pot', 'BookNook', 'VitaBox', 'Homeware Direct', 'Little Sprouts', 'Trailhead', 'Cask Club', 'PawPost'], u(i, 'sender') ** 1.6) AS "sender-name",
        ['standard', 'next day', 'economy', 'two day'][svc] AS "service-level",
        ['Birmingham', 'Croydon', 'Warrington', 'Bristol', 'Glasgow', 'Gateshead'][drv % 6 + 1] AS "depot-name",
        ['BHX', 'CRY', 'WAR', 'BRS', 'GLA', 'GAT'][drv % 6 + 1] || '-' || (10 + below(9, u(i, 'round') ** 1.15)) AS "route-code",
        ['Alan Frith', 'Bea Okoro', 'Cal Munro', 'Dina Shah', 'Ewan Reid', 'Faye Dodds', 'Gus Patel', 'Holly Kerr', 'Idris Bello', 'Jo Tranter', 'Kris Nowak', 'Lou Hedley',
            'Mo Hassan', 'Nell Pryce', 'Owen Platt', 'Pip Lacey', 'Rab Baird', 'Sam Ridley'][drv + 1] AS "driver-name",
        CASE WHEN drv % 5 IN (1, 3) THEN 'contractor' ELSE 'employee' END AS "driver-type",
        pick(['diesel van', 'electric van', 'cargo bike'], u(i, 'vehicle') ** CASE WHEN kg > 8 THEN 6 ELSE 1.8 END) AS "vehicle-type",
        ['B', 'CR', 'WA', 'BS', 'G', 'NE'][drv % 6 + 1] || (1 + below(12 + drv % 6 * 3, u(i, 'postcode'))) AS "dest-postcode-district",
        pick(['urban', 'suburban', 'rural'], u(i, 'zone') ** 1.5) AS "dest-zone",
        pick(['residential', 'business'], u(i, 'address') ** 2.2) AS "address-type",
        got::DATE - below(3, u(i, 'label')) AS "label-printed-date",
        got AS "collected-at",
        got::DATE + promise AS "promised-date",
        CASE WHEN fate = 'delivered' THEN got::DATE + took END AS "delivered-date",
        fate AS "final-status",
        CASE fate WHEN 'lost' THEN 0 WHEN 'delivered' THEN tries ELSE 3 END AS "attempt-count",
        CASE WHEN "attempt-count" > 1 THEN pick(['nobody home', 'no access', 'wrong address', 'out of time', 'refused'], u(i, 'why') ** 1.8) END AS "failed-attempt-reason",
        kg AS "weight-kg",
        round(kg * 1000)::INT AS "manifest-weight-g",
        round(0.8 + CASE "dest-zone" WHEN 'urban' THEN 12 WHEN 'suburban' THEN 28 ELSE 65 END * u(i, 'km'), 1) AS "distance-km",
        round([3.9, 7.5, 2.8, 5.4][svc] + kg * 0.42, 2) AS "shipping-charge-gbp",
        round("shipping-charge-gbp" * 0.07, 2) AS "fuel-surcharge-gbp",
        (u(i, 'sign') < 0.24)::INT AS "signature-required",
        (fate <> 'lost' AND u(i, 'damage') < 0.03 + kg / 300)::INT AS "is-damaged",
        CASE WHEN fate = 'lost' OR ("is-damaged" = 1 AND u(i, 'claim') < 0.7) THEN round(12 + 160 * u(i, 'value') ** 2, 2) END AS "claim-paid-gbp",
        pick(['v4.2.1', 'v4.3.0', 'v5.0.2'], u(drv, 'scanner')) AS "scanner-firmware"
    FROM draws ORDER BY got, i
) TO 'parcels.csv';
