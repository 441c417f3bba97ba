CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2024-01-01 07:00:00' + to_days(below(547, u(i, 'day') ** 0.85)) + to_seconds(below(46800, u(i, 'clock'))) AS made,
    below(7, u(i, 'source') ** 1.4) AS src,
    below(12, u(i, 'owner') ** 1.2) AS rep,
    below(900, u(i, 'firm') ** 1.2) AS firm,
    5 + below(95, u(i, 'score')) AS points,
    u(i, 'convert') < 0.03 + points / 450 + src * 0.015 AS won,
    CASE WHEN won THEN 'Converted' ELSE pick(['Disqualified', 'Working', 'Nurturing', 'New'], u(i, 'status') ** 1.3) END AS stage,
    1 + below(10, u(firm, 'country') ** 1.8) AS land
FROM range(2700) t(i);

COPY (
    SELECT '00Q' || upper(md5('lead' || i)[:12]) AS Id,
        ['Alder', 'Bright', 'Cobalt', 'Delta', 'Ember', 'Fjord', 'Granite', 'Helio', 'Indigo', 'Juniper'][firm % 10 + 1]
            || ['wave', 'stone', 'field', 'line', 'point', 'gate', 'works', 'bridge', 'peak', 'path'][firm // 10 % 10 + 1]
            || ' ' || ['Inc', 'Group', 'Ltd', 'Partners', 'Holdings', 'Co', 'Global', 'Corp', 'LLC'][firm // 100 + 1] AS Company,
        CASE WHEN u(i, 'titled') > 0.08 THEN pick(['Operations Manager', 'IT Manager', 'Analyst', 'Director of IT', 'Finance Director', 'VP Operations', 'CFO', 'Founder'], u(i, 'title') ** 1.3) END AS Title,
        pick(['Software', 'Manufacturing', 'Healthcare', 'Retail', 'Banking', 'Education', 'Logistics'], u(firm, 'industry') ** 1.4) AS Industry,
        CASE WHEN u(firm, 'sized') > 0.07 THEN 8 + below(6000, u(firm, 'staff') ** 3.5) END AS NumberOfEmployees,
        ['United States', 'United Kingdom', 'Germany', 'Canada', 'Australia', 'France', 'India', 'Brazil', 'Japan', 'Netherlands'][land] AS Country,
        ['AMER', 'EMEA', 'EMEA', 'AMER', 'APAC', 'EMEA', 'APAC', 'AMER', 'APAC', 'EMEA'][land] AS Sales_Territory__c,
        ['Web Form', 'Paid Search', 'Webinar', 'Trade Show', 'Cold Outreach', 'Partner', 'Customer Referral'][src + 1] AS LeadSource,
        CASE WHEN src <= 3 AND u(i, 'tagged') < 0.85 THEN pick(['always-on', 'cfo-playbook', 'switch-and-save', 'automation-tour', 'benchmark-report'], u(i, 'campaign') ** 1.4) END AS UTM_Campaign__c,
        pick(['Core Platform', 'Analytics', 'Integrations', 'Security Suite'], u(i, 'product') ** 1.5) AS Product_Interest__c,
        ['Aisha Rahman', 'Brett Olsen', 'Camila Reyes', 'Derek Yoon', 'Elise Fournier', 'Femi Ojo', 'Grace Tull', 'Henrik Dahl', 'Ines Prado', 'Jack Moran', 'Kavya Iyer', 'Leo Brandt'][rep + 1] AS "Owner.Name",
        ['Monica Hale', 'Tom Iwata', 'Priya Nair'][rep % 3 + 1] AS "Owner.Manager.Name",
        stage AS Status,
        CASE WHEN points >= 75 THEN 'Hot' WHEN points >= 40 THEN 'Warm' ELSE 'Cold' END AS Rating,
        points AS Lead_Score__c,
        CASE WHEN stage = 'Disqualified' THEN pick(['No Response', 'No Budget', 'Bad Fit', 'Chose Competitor', 'Duplicate', 'Spam'], u(i, 'reason') ** 1.4) END AS Disqualified_Reason__c,
        made AS CreatedDate,
        CASE WHEN stage <> 'New' THEN made + to_hours(1 + below(60 + rep * 5, u(i, 'touch') ** 2.5)) END AS First_Contacted_At__c,
        CASE WHEN won THEN made::DATE + 6 + below(50 + src * 4, u(i, 'cycle') ** 1.5) END AS ConvertedDate,
        made + to_days(82 + below(10, u(i, 'modified'))) AS SystemModstamp,
        won AS IsConverted,
        stage <> 'New' AND u(i, 'demo') < CASE WHEN won THEN 0.8 ELSE 0.18 END AS Demo_Booked__c,
        u(i, 'optout') < 0.11 AS HasOptedOutOfEmail,
        false AS IsDeleted,
        CASE WHEN stage = 'New' THEN 0 ELSE 1 + below(14, u(i, 'acts') ** 1.5) END AS Activity_Count__c,
        CASE WHEN won THEN 4000 + 50 * below(1800, u(i, 'value') ** 2) END AS Opportunity_Amount__c,
        round([18, 95, 42, 210, 60, 120, 25][src + 1] * (0.6 + 0.8 * u(i, 'cost')), 2) AS Acquisition_Cost__c,
        'USD' AS CurrencyIsoCode
    FROM draws ORDER BY made, i
) TO 'Lead.csv';
