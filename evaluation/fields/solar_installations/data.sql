CREATE TABLE draws AS
SELECT i,
    DATE '2022-01-01' + below(1096, u(i, 'day') ** 0.8) AS signed,
    below(10, u(i, 'city') ** 1.3) AS town,
    pick(['Residential', 'Commercial', 'Agricultural', 'Nonprofit'], u(i, 'segment') ** 5) AS segment,
    10 + below(CASE segment WHEN 'Residential' THEN 24 ELSE 110 END, u(i, 'panels') ** 1.4) AS panels,
    round(panels * pick([0.37, 0.4, 0.43], u(i, 'watts')), 2) AS kw,
    u(i, 'battery') < 0.15 + 0.09 * (year(signed) - 2022) AS battery,
    below(6, u(i, 'crew') ** 1.2) AS crew,
    signed + 25 + below(70 + 8 * crew, u(i, 'lag')) AS fitted,
    CASE WHEN u(i, 'cancel') < 0.09 THEN 'Cancelled' WHEN fitted > DATE '2024-12-31' THEN pick(['Permitting', 'Scheduled'], u(i, 'stage')) ELSE 'Completed' END AS stage,
    round(kw * (2350 + 900 * u(i, 'price')) + 9500 * battery::INT)::INT AS price
FROM range(1900) t(i);

COPY (
    SELECT 'PV-' || (1000 + row_number() OVER (ORDER BY signed, i)) AS projectId,
        signed AS contractDate,
        CASE WHEN stage = 'Completed' THEN fitted END AS installDate,
        stage AS projectStatus,
        segment AS customerType,
        ['California', 'Arizona', 'Texas', 'Nevada', 'Colorado'][town % 5 + 1] AS state,
        ['Fresno', 'Phoenix', 'Austin', 'Reno', 'Denver', 'San Diego', 'Tucson', 'El Paso', 'Las Vegas', 'Boulder'][town + 1] AS city,
        pick(['Abby Kohl', 'Bruno Salas', 'Cora Whitman', 'Deon Pryce', 'Erin Yoshida', 'Fidel Ortiz', 'Gwen Tully', 'Hank Moser', 'Ines Farrow'], u(i, 'rep') ** 1.2) AS salesConsultant,
        pick(['Referral', 'Door to Door', 'Website', 'Home Show', 'Radio'], u(i, 'lead') ** 1.4) AS leadSource,
        CASE WHEN stage = 'Completed' THEN ['Falcon', 'Granite', 'Horizon', 'Ironwood', 'Juniper', 'Mesa'][crew + 1] END AS installCrew,
        pick(['Shingle Roof', 'Tile Roof', 'Metal Roof', 'Ground Mount'], u(i, 'mount') ** 1.5) AS mountType,
        pick(['Heliox', 'SunPeak', 'Solvia', 'Lumenar'], u(i, 'brand') ** 1.4) AS panelBrand,
        panels AS panelCount,
        kw AS systemSizeKw,
        battery::INT AS hasBattery,
        round(kw * (1400 + 350 * u(i, 'yield')))::INT AS estAnnualKwh,
        pick(['Loan', 'Cash', 'Lease', 'PPA'], u(i, 'finance') ** 1.6) AS financingType,
        price AS contractValue,
        round(price * (0.38 + 0.14 * u(i, 'kit')))::INT AS equipmentCost,
        round(price * (0.14 + 0.1 * u(i, 'labor')))::INT AS laborCost,
        CASE WHEN u(i, 'rebate') < 0.4 THEN 250 * (2 + below(12, u(i, 'size'))) END AS rebateAmount,
        CASE WHEN stage = 'Completed' THEN (u(i, 'inspection') < 0.93 - 0.03 * crew)::INT END AS passedFirstInspection
    FROM draws ORDER BY signed, i
) TO 'projects.csv';
