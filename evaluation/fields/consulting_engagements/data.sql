COPY (
    SELECT 'CL' || (100 + i) AS client_key,
        ['Alder', 'Brightwater', 'Corvane', 'Dunmore', 'Elmstead', 'Foxglove', 'Granby', 'Halcyon', 'Ironwood', 'Juniper', 'Kelso', 'Larkin'][i % 12 + 1]
            || ' ' || ['Group', 'Holdings', 'Industries', 'Corp'][i // 12 + 1] AS client_name,
        ['Banking', 'Healthcare', 'Retail', 'Energy', 'Government', 'Telecoms', 'Manufacturing'][i % 7 + 1] AS industry,
        pick(['United States', 'United Kingdom', 'Germany', 'Singapore', 'Canada'], u(i, 'country') ** 1.4) AS hq_country,
        pick(['Strategic', 'Core', 'Core', 'Emerging'], u(i, 'tier')) AS account_tier
    FROM range(48) t(i)
) TO 'dim_client.csv';

COPY (
    SELECT 'P' || (10 + i) AS partner_key,
        ['Adele Fournier', 'Bram Visser', 'Chidi Eze', 'Dana Kaplan', 'Emil Strand', 'Fiona Leung', 'Gopal Nair', 'Helen Ashby', 'Isaac Moreno', 'Jun Takeda', 'Karin Weiss', 'Leo Brandt'][i + 1] AS partner_name,
        ['New York', 'London', 'Frankfurt', 'Toronto'][i % 4 + 1] AS office,
        2008 + below(14, u(i, 'promoted')) AS partner_since
    FROM range(12) t(i)
) TO 'dim_partner.csv';

CREATE TABLE draws AS
SELECT i, DATE '2022-01-01' + below(1096, u(i, 'start') ** 0.9) AS started,
    below(5, u(i, 'practice') ** 1.25) AS line,
    20 + below(120 + 20 * line, u(i, 'length')) AS planned,
    started + planned + below(45, u(i, 'slip') ** 2) - 12 AS ended,
    CASE WHEN u(i, 'stop') < 0.05 THEN 'Terminated' WHEN ended <= DATE '2024-12-31' THEN 'Completed' WHEN u(i, 'hold') < 0.2 THEN 'On Hold' ELSE 'In Progress' END AS state,
    80 + 10 * below(190, u(i, 'size') ** 2) AS budget,
    round(budget * CASE WHEN state = 'Completed' THEN 0.75 + 0.5 * u(i, 'burn') ELSE 0.15 + 0.6 * u(i, 'burn') END)::INT AS worked
FROM range(1500) t(i);

COPY (
    SELECT 'ENG-' || (1000 + row_number() OVER (ORDER BY started, i)) AS engagement_key,
        'CL' || (100 + below(48, u(i, 'client') ** 1.4)) AS client_key,
        'P' || (10 + below(12, u(i, 'partner') ** 1.2)) AS partner_key,
        ['Operations', 'Technology', 'Strategy', 'Risk', 'Human Capital'][line + 1] AS practice,
        pick(['Fixed Fee', 'Time and Materials', 'Retainer'], u(i, 'model') ** 1.5) AS billing_model,
        pick(['Repeat Business', 'Referral', 'Tender', 'Conference'], u(i, 'source') ** 1.6) AS origination,
        state AS status,
        started AS start_date,
        started + planned AS planned_end_date,
        CASE WHEN state = 'Completed' THEN ended END AS actual_end_date,
        2 + below(3 + budget // 250, u(i, 'team')) AS team_size,
        budget AS budget_hours,
        worked AS actual_hours,
        round(worked * ([205, 225, 310, 250, 185][line + 1] + 60 * u(i, 'rate')))::INT AS fees_billed,
        round(worked * (120 + 65 * u(i, 'cost')))::INT AS delivery_cost,
        CASE WHEN u(i, 'off') < 0.18 THEN round(fees_billed * 0.15 * u(i, 'amount'))::INT ELSE 0 END AS write_off_amount,
        CASE WHEN u(i, 'sub') < 0.15 + 0.04 * line THEN 'Y' ELSE 'N' END AS used_subcontractor,
        CASE WHEN state = 'Completed' AND u(i, 'asked') < 0.7 THEN 3 + below(8, u(i, 'rating') ** 0.55) END AS client_rating
    FROM draws ORDER BY started, i
) TO 'fact_engagement.csv';
