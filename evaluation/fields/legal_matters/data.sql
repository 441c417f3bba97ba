CREATE TABLE draws AS
SELECT m,
    DATE '2023-01-01' + below(640, u(m, 'open')) AS opened,
    below(6, u(m, 'area') ** 1.4) AS area,
    below(14, u(m, 'client') ** 1.4) AS client,
    40 + below(260 + 30 * area, u(m, 'length')) AS span,
    opened + span <= DATE '2024-12-31' AND u(m, 'closed') < 0.85 AS closed
FROM range(260) t(m);

COPY (
    SELECT 'M-' || (1000 + m) AS "Matter No.",
        ['Ashby Foods', 'Borealis Bank', 'Cobalt Health', 'Dunmore Homes', 'Everly Software', 'Fenwick Stores', 'Granite Mutual',
            'Harlow Clinics', 'Ironbridge Estates', 'Juniper Data', 'Kestrel Outfitters', 'Larch Capital', 'Meridian Pharma', 'Norcott Builders'][client + 1] AS "Client",
        ['Retail', 'Financial Services', 'Healthcare', 'Construction', 'Technology'][client % 5 + 1] AS "Client Industry",
        ['Litigation', 'Corporate', 'Employment', 'Real Estate', 'Intellectual Property', 'Tax'][area + 1] AS "Practice Area",
        pick(['Helen Archer', 'Marcus Bell', 'Sunita Rao', 'Owen Pike', 'Clara Weiss'], u(m, 'partner') ** 1.3) AS "Responsible Atty",
        pick(['New York', 'Boston', 'Atlanta'], u(m, 'office') ** 1.4) AS "Office",
        pick(['Hourly', 'Capped', 'Retainer'], u(m, 'fee') ** 2) AS "Fee Arrangement",
        CASE WHEN closed THEN 'Closed' ELSE 'Open' END AS "Matter Status",
        opened AS "Open Date",
        CASE WHEN closed THEN opened + span END AS "Close Date",
        500 * (8 + below(50, u(m, 'budget') ** 1.4)) AS "Budget ($)"
    FROM draws ORDER BY m
) TO 'matters.csv';

CREATE TABLE work AS
SELECT i,
    below(260, u(i, 'matter') ** 1.15) AS m,
    below(12, u(i, 'keeper') ** 1.15) AS keeper,
    round(0.2 + 7.5 * u(i, 'hours') ** 1.6, 1) AS hrs,
    [420, 820, 190, 560][keeper % 4 + 1] + 5 * keeper AS rate,
    u(i, 'billable') < 0.92 - 0.012 * keeper AS billable
FROM range(2600) t(i);

COPY (
    SELECT 70000 + i AS "Entry ID",
        'M-' || (1000 + m) AS "Matter No.",
        opened + below(least(span, DATE '2024-12-31' - opened), u(i, 'day')) AS "Work Date",
        ['Aiden Cross', 'Bettina Hahn', 'Cora Diaz', 'Deepak Nair', 'Elise Moreau', 'Frank Obuya', 'Gwen Talbot', 'Hassan Mir', 'Iris Kwan', 'Jorge Pena', 'Kara Lund', 'Leo Strand'][keeper + 1] AS "Timekeeper",
        ['Associate', 'Partner', 'Paralegal', 'Senior Associate'][keeper % 4 + 1] AS "TK Title",
        pick(['Drafting', 'Research', 'Document Review', 'Client Meeting', 'Negotiation', 'Travel'], u(i, 'task') ** 1.4) AS "Activity",
        hrs AS "Hrs",
        rate AS "Rate ($/hr)",
        CASE WHEN billable THEN 'Yes' ELSE 'No' END AS "Billable",
        CASE WHEN billable THEN round(hrs * rate, 2) ELSE 0 END AS "Billed Amt ($)"
    FROM work JOIN draws USING (m) ORDER BY 3, i
) TO 'time_entries.csv';
